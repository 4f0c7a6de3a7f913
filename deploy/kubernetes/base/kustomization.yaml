# Plaintext replicas behind a headless Service. Name your image here or in an overlay, and then:
#   kubectl apply -k deploy/kubernetes/base
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption_budget.yaml
  - network_policy.yaml
images:
  - name: vorhalt
    newName: registry.example.com/vorhalt
    newTag: 0.1.0
