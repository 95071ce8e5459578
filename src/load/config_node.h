#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "api/config.h"
#include "doc/tree.h"

namespace ksched::load {

// The names that were looked up in each object. Any other member is an unknown field.
using AskedFields = std::unordered_map<const doc::Tree*, std::vector<std::string_view>>;

// A value of a configuration, present or not, with its path. A value of the wrong type throws InputError.
class ConfigNode {
 public:
  ConfigNode(const doc::Tree& tree, std::string path, AskedFields& asked, api::ConfigMistakes& mistakes);

  // `name` must outlive the AskedFields.
  ConfigNode operator[](std::string_view name) const;
  std::vector<ConfigNode> items() const;
  // The same value, where the real program reports under another path or at another stage.
  ConfigNode reportingAs(std::string path, api::ConfigMistakes& mistakes) const;

  bool isSet() const { return !tree_->isNull(); }
  const doc::Tree& tree() const { return *tree_; }
  const std::string& path() const { return path_; }
  const Origin& origin() const { return origin_; }

  std::string_view text() const;
  Symbol symbol() const { return Symbol(text()); }
  std::optional<bool> boolean() const;
  std::optional<std::int32_t> int32() const;
  std::optional<std::int64_t> int64() const;
  std::optional<Duration> duration() const;
  // For fields that cannot change an answer.
  void checkTypes(doc::Type type, std::initializer_list<std::string_view> names) const;

  api::ConfigMistake& mistake(std::string text) const;
  // Takes over what reportingAs() gathered, to hold only with a behaviour, or only without.
  void reportWith(release::Behaviour behaviour, api::ConfigMistakes mistakes) const;
  void reportWithout(release::Behaviour behaviour, api::ConfigMistakes mistakes) const;
  // "PATH: Invalid value: VALUE: DETAIL".
  api::ConfigMistake& invalid(std::int64_t value, std::string_view detail) const;
  api::ConfigMistake& invalid(std::string_view value, std::string_view detail) const;
  api::ConfigMistake& forbidden(std::string_view detail) const;
  // A field that only releases with the behaviour know.
  void knownOnlyWith(release::Behaviour behaviour, api::ConfigMistakes& unknownFields) const;

 private:
  void expect(doc::Type type) const;
  [[noreturn]] void fail(std::string_view cause) const;

  const doc::Tree* tree_;
  std::string path_;
  Origin origin_;  // of the nearest value that is present
  AskedFields* asked_;
  api::ConfigMistakes* mistakes_;
};

// `unknown field "a.b"` for each member that nobody asked for, in the objects that were looked into.
api::ConfigMistakes unknownFieldsOf(const doc::Tree& root, const AskedFields& asked);

}  // namespace ksched::load
