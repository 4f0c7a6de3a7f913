apiVersion: apps/v1
kind: Deployment
metadata:
  name: vorhalt
  labels: {app.kubernetes.io/name: vorhalt}
spec:
  # The autoscaler owns the number of replicas.
  selector:
    matchLabels: {app.kubernetes.io/name: vorhalt}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  # Clients must be able to find a new replica in the DNS before the next old one goes, and CoreDNS
  # caches for 30 s.
  minReadySeconds: 30
  template:
    metadata:
      labels: {app.kubernetes.io/name: vorhalt}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      # They would be variables that start with VORHALT_, like the server's flags.
      enableServiceLinks: false
      # Longer than the drain delay and the shutdown timeout together.
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: vorhalt}
      containers:
        - name: vorhalt
          image: vorhalt
          env:
            - {name: VORHALT_LOG_FORMAT, value: json}
            - {name: VORHALT_DRAIN_DELAY, value: 5s}
            - {name: VORHALT_SHUTDOWN_TIMEOUT, value: 10s}
            # There is no CPU limit, since throttling pauses a replica for several ticks. Without
            # one the server would start a worker for each of the node's CPUs.
            - name: VORHALT_WORKERS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50052}
            - {name: metrics, containerPort: 9464}
          resources:
            requests: {cpu: "2", memory: 256Mi}
            limits: {memory: 512Mi}
          # Probes speak plaintext, which the health port does even where the server has TLS.
          startupProbe:
            grpc: {port: 50052}
            periodSeconds: 1
            failureThreshold: 30
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            grpc: {port: 50052}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
