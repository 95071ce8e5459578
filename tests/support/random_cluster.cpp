#include "support/random_cluster.h"

#include "base/text.h"

// Each draw is a statement of its own: the order in which a call's arguments are evaluated differs between compilers.
namespace ksched::test {
namespace {

std::string storedObject(std::string_view apiVersion, std::string_view kind, const std::string& metadata,
                         const std::string& rest) {
  return concat("---\n{apiVersion: ", apiVersion, ", kind: ", kind,
                ", metadata: {creationTimestamp: '2025-01-01T00:00:00Z', ", metadata, "}, ", rest, "}\n");
}

}  // namespace

std::string RandomCluster::oneOf(std::initializer_list<std::string_view> choices) {
  return std::string(choices.begin()[below(choices.size())]);
}

std::string RandomCluster::snapshot() {
  std::string text;
  for (std::size_t number = 0; number < kNodes; ++number) text += node(number);
  for (std::size_t number = 0; number < kPods; ++number) text += pod(number, !oneIn(3));
  for (int count = 0; count < 5; ++count) text += otherObject();
  return text;
}

std::string RandomCluster::anyObject() {
  if (oneIn(6)) return otherObject();
  if (oneIn(3)) return node(below(kNodes + 1));
  const std::size_t number = below(kPods + 3);
  return pod(number, !oneIn(4));
}

std::string RandomCluster::node(std::size_t number) {
  std::string labels = concat("kubernetes.io/hostname: n", number);
  if (!oneIn(6)) labels += ", topology.kubernetes.io/zone: " + oneOf({"z1", "z2", "z3"});
  if (oneIn(2)) labels += ", disk: " + oneOf({"ssd", "hdd"});
  if (oneIn(2)) labels += ", cores: " + oneOf({"'4'", "'16'", "many"});
  std::string rest = "spec: {";
  if (oneIn(3)) {
    rest += "taints: [{key: pool, value: " + oneOf({"gpu", "batch"});
    rest += ", effect: " + oneOf({"NoSchedule", "NoExecute", "PreferNoSchedule"}) + "}], ";
  }
  if (oneIn(10)) rest += "unschedulable: true";
  rest += "}, status: {allocatable: {memory: 16Gi, pods: '10', cpu: " + oneOf({"'2'", "'4'", "'8'"});
  if (oneIn(4)) rest += ", example.com/gpu: '2'";
  rest += "}, images: [{sizeBytes: 500000000, names: ['" + oneOf({"web:1", "db:1"}) + "']}]}";
  return storedObject("v1", "Node", concat("name: n", number, ", labels: {", labels, '}'), rest);
}

std::string RandomCluster::pod(std::size_t number, bool bound) {
  std::string metadata = concat("name: p", number, ", namespace: ", number % 4 == 0 ? "other" : "default");
  metadata += ", labels: {app: " + oneOf({"web", "db", "cache"});
  metadata += oneOf({"}", "}", ", tier: front}", ", tier: back}"});
  if (bound && oneIn(12)) metadata += ", deletionTimestamp: '2025-01-02T00:00:00Z'";

  std::string spec = "containers: [{name: main, image: '" + oneOf({"web:1", "db:1", "cache:1"});
  spec += "', resources: {requests: {cpu: " + oneOf({"100m", "500m", "'1'", "'3'"});
  spec += ", memory: " + oneOf({"256Mi", "2Gi", "6Gi"});
  spec += oneIn(10) ? ", example.com/gpu: '1'}, limits: {example.com/gpu: '1'}}" : "}}";
  if (oneIn(8)) spec += ", ports: [{containerPort: 80, hostPort: 80}]";
  spec += "}], priority: " + oneOf({"0", "0", "10", "100"});
  if (bound) spec += concat(", nodeName: n", below(kNodes));
  if (oneIn(3)) spec += ", tolerations: [" + oneOf({"{operator: Exists}", "{key: pool, value: gpu}"}) + ']';
  if (oneIn(8)) spec += ", nodeSelector: {disk: " + oneOf({"ssd", "hdd"}) + '}';
  if (oneIn(2)) spec += ", affinity: " + affinity();
  if (oneIn(4)) spec += ", topologySpreadConstraints: [" + spread() + ']';
  if (bound && oneIn(5)) spec += ", volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";

  std::string status = "phase: Pending";
  if (bound) {
    status = oneIn(12) ? "phase: Succeeded" : "phase: Running";
    status += concat(", startTime: '2025-01-01T00:00:", 10 + below(50), "Z'");
  } else if (oneIn(8)) {
    status += concat(", nominatedNodeName: n", below(kNodes));
  }
  return storedObject("v1", "Pod", metadata, concat("spec: {", spec, "}, status: {", status, '}'));
}

std::string RandomCluster::otherObject() {
  const std::string ns = oneOf({"default", "other"});
  const std::string metadata = concat("name: x", below(2), ", namespace: ", ns);
  switch (below(3)) {
    case 0:
      return storedObject("v1", "Namespace", concat("name: ", ns, ", labels: {team: ", oneOf({"red", "blue"}), '}'),
                          "spec: {}");
    case 1:
      return storedObject("v1", "Service", metadata, "spec: {selector: " + oneOf({"{app: web}", "{tier: back}"}) + '}');
    default:
      std::string rest = "spec: {selector: " + podSelector();
      rest += concat("}, status: {disruptionsAllowed: ", below(2), '}');
      return storedObject("policy/v1", "PodDisruptionBudget", metadata, rest);
  }
}

std::string RandomCluster::podSelector() {
  return oneOf({"{}", "{matchLabels: {app: web}}", "{matchLabels: {app: db}}", "{matchLabels: {app: web, tier: back}}",
                "{matchExpressions: [{key: app, operator: In, values: [db, cache]}]}",
                "{matchExpressions: [{key: app, operator: NotIn, values: [web]}]}",
                "{matchExpressions: [{key: tier, operator: Exists}]}",
                "{matchLabels: {app: cache}, matchExpressions: [{key: tier, operator: DoesNotExist}]}"});
}

std::string RandomCluster::nodeTerm() {
  return oneOf({"{matchExpressions: [{key: disk, operator: In, values: [ssd]}]}",
                "{matchExpressions: [{key: disk, operator: NotIn, values: [hdd]}]}",
                "{matchExpressions: [{key: disk, operator: DoesNotExist}]}",
                "{matchExpressions: [{key: cores, operator: Gt, values: ['8']}]}",
                "{matchExpressions: [{key: cores, operator: Lt, values: ['8']}, {key: disk, operator: Exists}]}",
                "{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}",
                "{matchFields: [{key: metadata.name, operator: NotIn, values: [n2]}]}"});
}

std::string RandomCluster::podTerm() {
  std::string term = "{labelSelector: " + podSelector();
  term +=
      ", topologyKey: " + oneOf({"kubernetes.io/hostname", "kubernetes.io/hostname", "topology.kubernetes.io/zone"});
  return term + oneOf({"}", "}", ", namespaces: [default, other]}", ", namespaceSelector: {}}",
                       ", namespaceSelector: {matchLabels: {team: red}}}"});
}

std::string RandomCluster::affinity() {
  const std::string required = "requiredDuringSchedulingIgnoredDuringExecution";
  const std::string preferred = "preferredDuringSchedulingIgnoredDuringExecution";
  if (oneIn(3)) {
    const std::string term = nodeTerm();
    return oneIn(3) ? concat("{nodeAffinity: {", preferred, ": [{weight: 30, preference: ", term, "}]}}")
                    : concat("{nodeAffinity: {", required, ": {nodeSelectorTerms: [", term, "]}}}");
  }
  const std::string side = oneOf({"podAffinity", "podAntiAffinity"});
  const std::string term = podTerm();
  return oneIn(2) ? concat('{', side, ": {", preferred, ": [{weight: 50, podAffinityTerm: ", term, "}]}}")
                  : concat('{', side, ": {", required, ": [", term, "]}}");
}

std::string RandomCluster::spread() {
  std::string constraint = "{maxSkew: 1, labelSelector: " + podSelector();
  constraint += ", topologyKey: " + oneOf({"kubernetes.io/hostname", "topology.kubernetes.io/zone"});
  constraint += ", whenUnsatisfiable: " + oneOf({"DoNotSchedule", "ScheduleAnyway"});
  return constraint + oneOf({"}", ", nodeTaintsPolicy: Honor}", ", nodeAffinityPolicy: Ignore}"});
}

}  // namespace ksched::test
