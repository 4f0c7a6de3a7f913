apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: vorhalt
  labels: {app.kubernetes.io/name: vorhalt}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: vorhalt}
  minReplicas: 3
  maxReplicas: 20
  metrics:
    # Two replicas at 90% can then take over from three.
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleDown:
      # Clients meet a new replica only when a connection ends, at the latest after the server's
      # --max_connection_age of 5 minutes. Until then it looks idle.
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 60}
