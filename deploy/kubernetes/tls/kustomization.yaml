# The base with TLS and bearer tokens. The server follows changes to both secrets by itself.
#   kubectl create secret tls vorhalt-tls --cert=server.crt --key=server.key
#   kubectl create secret generic vorhalt-tokens --from-file=tokens
#   kubectl apply -k deploy/kubernetes/tls
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
patches:
  - path: secrets_patch.yaml
