# Headless: the name resolves to every ready replica, and clients balance over them. A cluster IP
# would pin each client's one connection to one replica.
apiVersion: v1
kind: Service
metadata:
  name: vorhalt
  labels: {app.kubernetes.io/name: vorhalt}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: vorhalt}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: metrics, port: 9464, targetPort: metrics}
