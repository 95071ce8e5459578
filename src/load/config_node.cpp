#include "load/config_node.h"

#include <algorithm>
#include <utility>

#include "api/field_error.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"

namespace ksched::load {
namespace {

std::string memberPath(std::string_view path, std::string_view name) {
  return concat(path, path.empty() ? "" : ".", name);
}

void collectUnknownFields(const doc::Tree& tree, const std::string& path, const AskedFields& asked,
                          api::ConfigMistakes& out) {
  if (tree.isArray()) {
    for (std::size_t i = 0; i < tree.size(); ++i) {
      collectUnknownFields(tree.children()[i], concat(path, '[', i, ']'), asked, out);
    }
  }
  const auto found = asked.find(&tree);
  if (found == asked.end()) return;
  const std::vector<std::string> known(found->second.begin(), found->second.end());
  for (const doc::Tree& member : tree) {
    if (contains(known, member.key())) {
      collectUnknownFields(member, memberPath(path, member.key()), asked, out);
      continue;
    }
    const std::vector<std::string> near = nearSpellings(member.key(), known);
    out.push_back({.origin = member.origin(),
                   .text = concat("unknown field ", goQuoted(memberPath(path, member.key()))),
                   .remedy = near.empty() ? "" : concat("Did you mean ", near.front(), '?')});
  }
}

}  // namespace

ConfigNode::ConfigNode(const doc::Tree& tree, std::string path, AskedFields& asked, api::ConfigMistakes& mistakes)
    : tree_(&tree), path_(std::move(path)), origin_(tree.origin()), asked_(&asked), mistakes_(&mistakes) {}

ConfigNode ConfigNode::operator[](std::string_view name) const {
  expect(doc::Type::Object);
  if (isSet()) (*asked_)[tree_].push_back(name);
  ConfigNode member((*tree_)[name], memberPath(path_, name), *asked_, *mistakes_);
  if (!member.isSet()) member.origin_ = origin_;
  return member;
}

std::vector<ConfigNode> ConfigNode::items() const {
  expect(doc::Type::Array);
  std::vector<ConfigNode> nodes;
  for (const doc::Tree& item : *tree_) {
    nodes.emplace_back(item, concat(path_, '[', nodes.size(), ']'), *asked_, *mistakes_);
  }
  return nodes;
}

ConfigNode ConfigNode::reportingAs(std::string path, api::ConfigMistakes& mistakes) const {
  ConfigNode same = *this;
  same.path_ = std::move(path);
  same.mistakes_ = &mistakes;
  return same;
}

std::string_view ConfigNode::text() const {
  expect(doc::Type::String);
  return tree_->text();
}

std::optional<bool> ConfigNode::boolean() const {
  expect(doc::Type::Bool);
  return tree_->asBool();
}

std::optional<std::int64_t> ConfigNode::int64() const {
  expect(doc::Type::Number);
  const std::optional<std::int64_t> value = tree_->asInteger();
  if (isSet() && !value) fail(concat(tree_->text(), " is not a whole number of 64 bits"));
  return value;
}

std::optional<std::int32_t> ConfigNode::int32() const {
  const std::optional<std::int64_t> value = int64();
  if (!value) return std::nullopt;
  if (!std::in_range<std::int32_t>(*value)) fail(concat(*value, " does not fit in 32 bits"));
  return static_cast<std::int32_t>(*value);
}

std::optional<Duration> ConfigNode::duration() const {
  if (!isSet()) return std::nullopt;
  const std::optional<Duration> value = parseDuration(text());
  if (!value) fail(concat(goQuoted(text()), " is not a duration, such as 30s"));
  return value;
}

void ConfigNode::checkTypes(doc::Type type, std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) (*this)[name].expect(type);
}

api::ConfigMistake& ConfigNode::mistake(std::string text) const {
  mistakes_->push_back({.origin = origin_, .text = std::move(text)});
  return mistakes_->back();
}

void ConfigNode::reportWith(release::Behaviour behaviour, api::ConfigMistakes mistakes) const {
  for (api::ConfigMistake& mistake : mistakes) mistakes_->emplace_back(std::move(mistake)).with.push_back(behaviour);
}

void ConfigNode::reportWithout(release::Behaviour behaviour, api::ConfigMistakes mistakes) const {
  for (api::ConfigMistake& mistake : mistakes) mistakes_->emplace_back(std::move(mistake)).without.push_back(behaviour);
}

api::ConfigMistake& ConfigNode::invalid(std::int64_t value, std::string_view detail) const {
  return mistake(api::invalidValue(path_, value, detail));
}

api::ConfigMistake& ConfigNode::invalid(std::string_view value, std::string_view detail) const {
  return mistake(api::invalidValue(path_, value, detail));
}

api::ConfigMistake& ConfigNode::forbidden(std::string_view detail) const {
  return mistake(api::forbiddenField(path_, detail));
}

void ConfigNode::knownOnlyWith(release::Behaviour behaviour, api::ConfigMistakes& unknownFields) const {
  if (!isSet()) return;
  unknownFields.push_back({.origin = origin_,
                           .text = concat("unknown field ", goQuoted(path_)),
                           .without = {behaviour},
                           .remedy = "A later release has it: see --kube-version."});
}

void ConfigNode::expect(doc::Type type) const {
  if (isSet() && tree_->type() != type) fail(concat("expected ", describe(type), ", found ", describe(tree_->type())));
}

void ConfigNode::fail(std::string_view cause) const {
  throw InputError(origin_, concat(api::SchedulerConfig::kKind.name, ": ", path_, ": ", cause));
}

api::ConfigMistakes unknownFieldsOf(const doc::Tree& root, const AskedFields& asked) {
  api::ConfigMistakes unknown;
  collectUnknownFields(root, "", asked, unknown);
  std::stable_sort(unknown.begin(), unknown.end(), [](const auto& a, const auto& b) { return a.text < b.text; });
  return unknown;
}

}  // namespace ksched::load
