# Says who may reach the replicas, and lets them reach nothing. The kubelet's probes need no rule. It
# has effect only where the cluster's network plugin enforces policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: vorhalt
  labels: {app.kubernetes.io/name: vorhalt}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: vorhalt}
  policyTypes: [Ingress, Egress]
  ingress:
    # Every pod of this namespace may call. Narrow this to your game servers' labels.
    - from:
        - podSelector: {}
      ports:
        - {port: grpc}
    # Prometheus may scrape from here, or from the namespace "monitoring".
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports:
        - {port: metrics}
