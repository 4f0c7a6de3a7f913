# From the array of all manifests, a line for each reference that names nothing. An API server
# accepts these. $listening holds the image's ports.
def one($kind): map(select(.kind == $kind)) | if length == 1 then .[0] else error("no \($kind)") end;
def require(condition; fault): if condition then empty else fault end;

one("Deployment") as $deployment
| $deployment.spec.template as $pod
| $pod.spec.containers[0] as $container
| def selects_pod: length > 0 and all(to_entries[]; $pod.metadata.labels[.key] == .value);
  def port($name): $container.ports[] | select(.name == $name).containerPort;

  require(one("Service").spec.selector | selects_pod; "the Service selects no pod"),
  require(one("PodDisruptionBudget").spec.selector.matchLabels | selects_pod;
          "the disruption budget selects no pod"),
  require(one("NetworkPolicy").spec.podSelector.matchLabels | selects_pod;
          "the network policy selects no pod"),
  require([one("NetworkPolicy").spec.ingress[].ports[] | port(.port)] == [port("grpc", "metrics")];
          "the network policy does not open the gRPC and metrics ports"),
  require(all($pod.spec.topologySpreadConstraints[]; .labelSelector.matchLabels | selects_pod);
          "a spread constraint selects no pod"),
  require(one("HorizontalPodAutoscaler").spec.scaleTargetRef
            == ($deployment | {apiVersion, kind, name: .metadata.name});
          "the autoscaler does not name the Deployment"),
  require(all(one("Service").spec.ports[]; [port(.targetPort)] == [.port]);
          "a port of the Service is not the container's"),
  require([$container.ports[].containerPort] | sort == $listening;
          "the container's ports are not those of the Dockerfile"),
  require(all($container | .startupProbe, .readinessProbe, .livenessProbe;
              [.grpc.port] == [port("health")]);
          "a probe does not go to the health port"),
  require([$pod.metadata.annotations["prometheus.io/port"] | tonumber] == [port("metrics")];
          "the scrape annotation does not name the metrics port")
