#include "load/load.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "api/pod.h"
#include "doc/parse.h"
#include "doc/text_writer.h"
#include "support/snapshots.h"

namespace ksched::load {
namespace {

using TextCases = std::vector<std::pair<std::string, std::string>>;

std::string podWith(std::string_view spec) { return concat("kind: Pod\nmetadata: {name: p}\nspec:\n  ", spec, '\n'); }

std::string loadWarningsOf(std::string_view yaml) {
  std::string text;
  for (const Warning& warning : test::snapshotAsWritten(yaml).warnings) text += warning.message;
  return text;
}

TEST(Load, ReadsYamlAsKubernetesDoes) {
  for (const auto& [yaml, json] : TextCases{
           {"a: [yes, No, on, y, yEs, ~, '', null]", R"({"a":[true,false,true,true,"yEs",null,"",null]})"},
           {"a: [010, 08, 0o10, 0x1F, 0b11, 1_000, +1, -0]", R"({"a":[8,8,8,31,3,1000,1,0]})"},
           {"a: [1e3, 1.10, .5, 1:30, 12e34567, 2024-01-02]", R"({"a":[1000,1.1,0.5,"1:30","12e34567","2024-01-02"]})"},
           {"a: [-1.2345678901234567e19, 1e17, 1e21]", R"({"a":[-12345678901234567000,100000000000000000,1e+21]})"},
           {"a: !!str 010\nb: !!int '7'", R"({"a":"010","b":7})"},
           {"a: &x {k: 1, l: 2}\nb: {<<: *x, k: 3}", R"({"a":{"k":1,"l":2},"b":{"l":2,"k":3}})"},
           {"a: |\n  x\n\n  y\nb: >-\n  x\n  y\n", R"({"a":"x\n\ny\n","b":"x y"})"},
           {"{\"a\": [1, 2,], # why\n}", R"({"a":[1,2]})"},
       }) {
    EXPECT_EQ(doc::toString(doc::parseOneText(yaml)), json) << yaml;
  }
}

TEST(Load, NamesFileLineObjectFieldAndCause) {
  for (const auto& [text, error] : TextCases{
           {podWith("containers:\n  - name: a\n    resources: {requests: {cpu: 1.5x}}"),
            R"(input:6: Pod p: spec.containers[0].resources.requests.cpu: "1.5x" is not a quantity)"},
           {podWith("priority: 3000000000"), "input:4: Pod p: spec.priority: 3000000000 is not an integer of 32 bits"},
           {podWith("nodeSelector: {gpu: yes}"),
            "input:4: Pod p: spec.nodeSelector.gpu: expected a string, found a boolean (true); put it in quotes"},
           {podWith("containers: {name: a}"), "input:4: Pod p: spec.containers: expected a list, found a map"},
           {"{\"kind\": \"Pod\",\n\"metadata\": {\"namespace\": \"n\", \"name\": \"p\"},\n\"spec\": {\"hostNetwork\": "
            "1}}",
            "input:3: Pod n/p: spec.hostNetwork: expected a boolean, found a number (1)"},
           {"{\"kind\": \"Pod\",\n\"spec\": {\"a\": [1,\n",
            "input:2: the text ends before its brackets are closed; was the file cut off?"},
           {"kind: Pod\nspec: {}\n", "input:1: Pod: metadata.name is missing"},
           {"{kind: SnapshotInfo, metadata: {name: c}, kubeVersion: 1.34.3, versionFrom: guess}",
            "input:1: SnapshotInfo c: kubeVersion needs a versionFrom, which is one of flag, scheduler, kubelets"},
           {"metadata: {name: p}\n", "input:1: kind is missing"},
           {"kind: Status\napiVersion: v1\nstatus: Failure\nmessage: Unauthorized\n",
            R"(input:1: this is an error from the API server: "Unauthorized")"},
           {"```yaml\nkind: Pod\n```\n", "input:1: this is a Markdown fence; keep only what is inside it"},
           {"{\n// why\n\"kind\": \"Pod\"}\n", "input:2: only # starts a comment"},
           {"apiVersion:\xc2\xa0v1\nkind: Pod\n",
            "input:1: this line has a no-break space (U+00A0); YAML takes only plain spaces"},
           {"// saved\n{\n\"kind\": \"Pod\"}\n", "input:1: only # starts a comment"},
           {"a: '{{ x }}'\nb: c: d\n", "input:2: mapping values are not allowed in this context"},
           {"kind: Pod\nmetadata:\n\tname: p\n", "input:3: a tab indents this line; YAML takes only spaces"},
           {"kind: Pod\n<<<<<<< HEAD\na: 1\n", "input:2: this is the mark of a merge conflict"},
       }) {
    EXPECT_EQ(test::loadErrorOf(text), error) << text;
  }
}

TEST(Load, WarnsOfWhatItPassesOver) {
  for (
      const auto& [text, warning] : TextCases{
          {"apiVersion: apps/v1\nkind: Deploymnet\nmetadata: {name: d}\n",
           "input:1: Deploymnet d of apps/v1 is skipped; did you mean Deployment of apps/v1?"},
          {"apiVersion: v1\nkind: Deployment\nmetadata: {name: d}\n",
           "input:1: Deployment d of v1 is skipped; did you mean Deployment of apps/v1?"},
          {"apiVersion: v1\nkind: A Pod\n", "input:1: A Pod of v1 is skipped: no kind is spelled so"},
          {"apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n", ""},
          {"apiVersion: resource.k8s.io/v1alpha2\nkind: ResourceClass\nmetadata: {name: c, uid: u}\n", ""},
          {"apiVersion: serving.knative.dev/v1\nkind: Service\nmetadata: {name: s}\n", ""},
          {podWith("priority: x\nstatus: {phase: Failed}"),
           R"(input:4: Pod p: spec.priority: expected a number, found a string: "x"; skipped, as it cannot affect scheduling)"},
          {podWith("containers:\n  - nodeSelector: {}"),
           R"(input:5: Pod default/p: the field "nodeSelector" is ignored in this place; check its indentation)"},
      }) {
    EXPECT_EQ(loadWarningsOf(text), warning) << text;
  }
}

TEST(Load, ALaterObjectTakesThePlaceOfAnEarlier) {
  const std::string stored = "---\n{kind: Pod, metadata: {name: p, uid: u}, spec: {priority: 1}}\n";
  const std::string manifest = "---\n{kind: Pod, metadata: {name: p}, spec: {priority: 2}}\n";
  const api::Snapshot applied = loadText(stored + manifest + manifest);
  ASSERT_EQ(applied.objects.size(), 1U);
  EXPECT_EQ(applied.all<api::Pod>()[0]->priority(), 2);
  ASSERT_EQ(applied.replaced.size(), 1U);
  EXPECT_EQ(api::as<api::Pod>(applied.replaced[0])->priority(), 1);
  const api::Snapshot manifestFirst = loadText(manifest + "---\n" + stored);
  EXPECT_EQ(manifestFirst.all<api::Pod>()[0]->priority(), 2);
  EXPECT_EQ(api::as<api::Pod>(manifestFirst.replaced.at(0))->priority(), 1);
}

TEST(Load, ATemplatesMetadataSaysNothingOfItsOwner) {
  const auto deployment = [](std::string_view own, std::string_view ofTemplate) {
    return concat("{kind: Deployment, metadata: {", own, "}, spec: {template: {metadata: {", ofTemplate, "}}}}");
  };
  for (const std::string_view mark : {"uid: u", "resourceVersion: '7'", "creationTimestamp: 2025-01-31T09:00:00Z"}) {
    EXPECT_FALSE(loadText(deployment("name: d", mark)).objects.at(0)->stored) << mark;
    EXPECT_TRUE(loadText(concat("{kind: List, items: [", deployment(concat("name: d, ", mark), ""), "]}"))
                    .objects.at(0)
                    ->stored)
        << mark;
  }
  EXPECT_EQ(test::loadErrorOf(deployment("", "generateName: d-")), "input:1: Deployment: metadata.name is missing");
}

TEST(Load, AnObjectIsStoredWhereverItsMetadataStands) {
  const std::string spec = "spec: {tolerationz: [], topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone}]}";
  for (const std::string_view mark : {"uid: u", "resourceVersion: 7", "creationTimestamp: 2025-01-31T09:00:00Z"}) {
    const std::string metadataLast = concat("{kind: Pod, ", spec, ", metadata: {name: p, ", mark, "}}");
    EXPECT_TRUE(loadText(metadataLast).objects.at(0)->stored) << mark;
    EXPECT_EQ(loadWarningsOf(metadataLast), "") << mark;
  }
  EXPECT_EQ(test::loadErrorOf(concat("{kind: Pod, ", spec, ", metadata: {name: p, uid: '', creationTimestamp: null}}")),
            "input:1: Pod p: spec.topologySpreadConstraints[0]: whenUnsatisfiable is missing");
}

TEST(Load, AnItemsOwnKindOutranksItsLists) {
  const api::Snapshot snapshot =
      loadText("{apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}, {kind: Node, metadata: {name: b}}]}");
  ASSERT_EQ(snapshot.objects.size(), 2U);
  EXPECT_EQ(describe(*snapshot.objects[0]), "Pod default/a");
  EXPECT_EQ(describe(*snapshot.objects[1]), "Node b");
}

TEST(Load, TimesBeyondTheRangeMeetAtItsEnds) {
  const auto printed = [](std::string_view text) { return toString(parseTime(text).value()); };
  EXPECT_EQ(printed("4048-03-29T23:59:59.5-05:30"), "2200-01-01T00:00:00Z");
  EXPECT_EQ(printed("0001-01-01T07:00:00Z"), "1950-01-01T00:00:00Z");
  EXPECT_EQ(printed("2025-01-31 10:00:00+01:00"), "2025-01-31T09:00:00Z");
}

}  // namespace
}  // namespace ksched::load
