apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: vorhalt
  labels: {app.kubernetes.io/name: vorhalt}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: vorhalt}
