#include "load/core_fields.h"

#include "api/container.h"
#include "api/node_selector.h"
#include "load/annotations.h"
#include "load/codec.h"

namespace ksched::load {
namespace {

void checkResourceVersion(Decoder& from, api::ObjectMeta& /*metadata*/) {
  if (!from.in.isNull()) from.in.stringOrNumber();
}

void readGenerateName(Decoder& from, api::ObjectMeta& metadata) {
  if (&metadata == from.ownMetadata) readValue(from, from.generateName);
}

}  // namespace

Fields<api::OwnerReference> fieldsOf(Of<api::OwnerReference>) {
  using T = api::OwnerReference;
  return {{"apiVersion", &T::apiVersion},
          {"kind", &T::kind},
          {"name", &T::name},
          {"uid", &T::uid},
          {"controller", &T::controller}};
}

Fields<api::ObjectMeta> fieldsOf(Of<api::ObjectMeta>) {
  using T = api::ObjectMeta;
  return {
      {"name", &T::name},
      {"namespace", &T::ns},
      {"uid", &T::uid},
      {"creationTimestamp", &T::creationTimestamp},
      {"deletionTimestamp", &T::deletionTimestamp},
      {"labels", &T::labels},
      Field<T>("annotations", &T::annotations).with(annotationsCodec),
      {"ownerReferences", &T::ownerReferences},
      {"resourceVersion", checkResourceVersion},
      {"generateName", readGenerateName},
  };
}

Fields<api::Condition> fieldsOf(Of<api::Condition>) {
  using T = api::Condition;
  return {{"type", &T::type},
          {"status", &T::status},
          {"reason", &T::reason},
          {"message", &T::message},
          {"lastTransitionTime", &T::lastTransitionTime}};
}

Fields<api::Requirement> fieldsOf(Of<api::Requirement>) {
  using T = api::Requirement;
  return {{"key", &T::key}, Field<T>("operator", &T::op).required(), {"values", &T::values}};
}

Fields<api::LabelSelector> fieldsOf(Of<api::LabelSelector>) {
  using T = api::LabelSelector;
  // Labels put straight under a selector would otherwise make it select everything.
  return Fields<T>{{"matchLabels", &T::matchLabels}, {"matchExpressions", &T::matchExpressions}}.strict();
}

Fields<api::NodeSelectorTerm> fieldsOf(Of<api::NodeSelectorTerm>) {
  using T = api::NodeSelectorTerm;
  return Fields<T>{{"matchExpressions", &T::matchExpressions}, {"matchFields", &T::matchFields}}.complete();
}

Fields<api::NodeSelector> fieldsOf(Of<api::NodeSelector>) {
  return Fields<api::NodeSelector>{{"nodeSelectorTerms", &api::NodeSelector::nodeSelectorTerms}}.complete();
}

Fields<api::Taint> fieldsOf(Of<api::Taint>) {
  using T = api::Taint;
  return {
      {"key", &T::key}, {"value", &T::value}, Field<T>("effect", &T::effect).required(), {"timeAdded", &T::timeAdded}};
}

Fields<api::Toleration> fieldsOf(Of<api::Toleration>) {
  using T = api::Toleration;
  return {{"key", &T::key},
          {"operator", &T::op},
          {"value", &T::value},
          {"effect", &T::effect},
          {"tolerationSeconds", &T::tolerationSeconds}};
}

Fields<api::ResourceRequirements::Claim> fieldsOf(Of<api::ResourceRequirements::Claim>) {
  using T = api::ResourceRequirements::Claim;
  return {{"name", &T::name}, {"request", &T::request}};
}

Fields<api::ResourceRequirements> fieldsOf(Of<api::ResourceRequirements>) {
  using T = api::ResourceRequirements;
  return Fields<T>{{"requests", &T::requests}, {"limits", &T::limits}, {"claims", &T::claims}}.complete();
}

Fields<api::VolumeClaimSpec> fieldsOf(Of<api::VolumeClaimSpec>) {
  using T = api::VolumeClaimSpec;
  return {
      {"accessModes", &T::accessModes},
      {"selector", &T::selector},
      {"resources.requests", &T::resources, &T::Resources::requests},
      {"volumeName", &T::volumeName},
      {"storageClassName", &T::storageClassName},
      {"volumeMode", &T::volumeMode},
      {"volumeAttributesClassName", &T::volumeAttributesClassName},
  };
}

Fields<api::VolumeClaimTemplate> fieldsOf(Of<api::VolumeClaimTemplate>) {
  using T = api::VolumeClaimTemplate;
  return {{"metadata", &T::metadata}, {"spec", &T::spec}};
}

template <>
const Codec& codecOf<api::ObjectMeta>() {
  return instanceOf<DefaultCodec<api::ObjectMeta>>();
}
template <>
const Codec& codecOf<api::Condition>() {
  return instanceOf<DefaultCodec<api::Condition>>();
}
template <>
const Codec& codecOf<api::Requirement>() {
  return instanceOf<DefaultCodec<api::Requirement>>();
}
template <>
const Codec& codecOf<api::LabelSelector>() {
  return instanceOf<DefaultCodec<api::LabelSelector>>();
}
template <>
const Codec& codecOf<api::NodeSelectorTerm>() {
  return instanceOf<DefaultCodec<api::NodeSelectorTerm>>();
}
template <>
const Codec& codecOf<api::NodeSelector>() {
  return instanceOf<DefaultCodec<api::NodeSelector>>();
}
template <>
const Codec& codecOf<api::Taint>() {
  return instanceOf<DefaultCodec<api::Taint>>();
}
template <>
const Codec& codecOf<api::Toleration>() {
  return instanceOf<DefaultCodec<api::Toleration>>();
}
template <>
const Codec& codecOf<api::ResourceRequirements>() {
  return instanceOf<DefaultCodec<api::ResourceRequirements>>();
}
template <>
const Codec& codecOf<api::VolumeClaimSpec>() {
  return instanceOf<DefaultCodec<api::VolumeClaimSpec>>();
}
template <>
const Codec& codecOf<api::VolumeClaimTemplate>() {
  return instanceOf<DefaultCodec<api::VolumeClaimTemplate>>();
}

}  // namespace ksched::load
