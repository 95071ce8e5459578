#include "snapshot/anonymize.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <string_view>
#include <utility>

#include "api/config.h"
#include "api/config_map.h"
#include "api/devices.h"
#include "api/event.h"
#include "api/object.h"
#include "api/pod.h"
#include "base/lists.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cel/selector.h"
#include "doc/tree.h"
#include "load/kinds.h"
#include "load/objects.h"
#include "plugins/registry.h"
#include "snapshot/vocabulary.h"

namespace ksched::snapshot {
namespace {

bool isIdentifierByte(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; }

// Of the string literal, the identifier or number, or the single mark at the start of a CEL expression.
std::size_t celTokenLength(std::string_view text) {
  const char quote = text.front();
  if (quote != '"' && quote != '\'') {
    return std::max<std::size_t>(1, std::find_if_not(text.begin(), text.end(), isIdentifierByte) - text.begin());
  }
  std::size_t end = 1;
  while (end < text.size() && text[end] != quote) end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

bool isCelString(std::string_view token) { return token.size() > 1 && (token.front() == '"' || token.front() == '\''); }

// A keyword, a function, a member of `device`, a number with a point or a suffix, or the text of a quantity or a
// version.
bool isCelVocabulary(std::string_view before, std::string_view token, std::string_view after) {
  constexpr std::array<std::string_view, 6> kKeywords{"device", "cel", "in", "null", "true", "false"};
  // Of quantity() and isQuantity(), semver() and isSemver().
  if (isCelString(token)) {
    return before.ends_with("uantity(") ||
           (before.ends_with("emver(") && token.find_first_of("-+") == std::string::npos);
  }
  return contains(kKeywords, token) || after.starts_with('(') || before.ends_with("device.");
}

bool isPluginName(std::string_view name) {
  return contains(plugins::pluginNames(), name) || plugins::isKnownOutOfTree(name);
}

std::string renamedName(Pseudonyms& names, std::string_view text) {
  if (isReservedValue(text)) return std::string(text);
  const std::string_view domain = text.substr(0, text.find('/'));
  const std::string_view known = publicPartOf(domain);
  if (known.empty()) return names.rename(text);
  const std::string_view rest = text.substr(domain.size());
  const std::string_view front = domain.substr(0, domain.size() - known.size());
  // These hold the name of a class, which must stay that of its object.
  for (const std::string_view ofClass : {".storageclass.storage.k8s.io", ".deviceclass.resource.k8s.io"}) {
    if (!domain.ends_with(ofClass)) continue;
    return concat(renamedName(names, domain.substr(0, domain.size() - ofClass.size())), ofClass, rest);
  }
  if (domain == "deviceclass.resource.kubernetes.io" && !rest.empty()) {
    return concat(domain, '/', renamedName(names, rest.substr(1)));
  }
  return concat(names.renameAllBut(front, isWordOfPublicKeys), known, names.renameAllBut(rest, isWordOfPublicKeys));
}

// Of an object, or of a reference to one, which may name no group.
bool hasPublicKind(const doc::Tree& holder) {
  const std::string_view apiVersion = holder["apiVersion"].text();
  const std::string_view kind = holder["kind"].text();
  if (apiVersion.empty())
    return std::ranges::any_of(load::allKinds(), [&](const load::KindEntry& row) { return row.kind->name == kind; });
  const std::string_view group = api::Kind{apiVersion}.group();
  return load::findKind(apiVersion, kind) != nullptr || load::isWellKnownWorkload({apiVersion, kind}) ||
         (!group.empty() && publicPartOf(group) == group);
}

// Whether the row's program reads the object: one of its kind, one of its ConfigMaps, or one with its settings.
bool isReadBy(const load::KindEntry& row, const api::Object& object) {
  if (const auto* map = api::as<api::ConfigMap>(&object)) {
    const auto holds = [&](std::string_view key) { return map->data.contains(Symbol(key)); };
    return contains(row.configMaps.names, object.metadata.name.text()) ||
           (row.configMaps.anyName && std::ranges::any_of(row.configMaps.keys, holds));
  }
  const auto isNote = [](const auto& annotation) { return annotation.first.text().starts_with("kschedctl/"); };
  return row.kind == &object.kind() ||
         (std::ranges::any_of(row.notes, [&](const auto& note) { return note.of == &object.kind(); }) &&
          std::ranges::any_of(*object.metadata.annotations, isNote));
}

// Gives each distinct selector a number, and each device an attribute for each selector that it passes.
class SelectorMarks {
 public:
  std::string standIn(std::string_view expression) {
    addOnce(expressions_, std::string(expression));
    const auto number = std::ranges::find(expressions_, expression) - expressions_.begin();
    return concat("'s", number, "' in device.attributes['kschedctl']");
  }

  void mark(const api::ResourceSlice& source, api::ResourceSlice& renamed) const {
    for (std::size_t number = 0; number < expressions_.size(); ++number) {
      const cel::Selector selector(expressions_[number]);
      for (std::size_t at = 0; at < source.spec.devices.size(); ++at) {
        if (selector.evaluate(source.spec.driver, source.spec.devices[at]).kind != cel::Answer::Kind::Yes) continue;
        renamed.spec.devices.edit()[at].attributes[Symbol(concat("kschedctl/s", number))] = true;
      }
    }
  }

 private:
  std::vector<std::string> expressions_;
};

// Renames the encoded form of objects.
class Renamer {
 public:
  // With `marks`, they stand in for device selectors.
  Renamer(Pseudonyms& names, SelectorMarks* marks) : names_(names), marks_(marks) {}

  doc::Tree rename(const api::Object& object) {
    inDevices_ = object.kind().group() == "resource.k8s.io";
    inConfig_ = api::as<api::SchedulerConfig>(&object) != nullptr;
    return value(load::encodeObject(object), "", "");
  }

 private:
  // The items of a list have the list's `field` and `parent`.
  doc::Tree value(const doc::Tree& tree, std::string_view field, std::string_view parent) {
    if (field == "operator" && (tree.text() == "Gt" || tree.text() == "Lt")) names_.keepOrderOfNumbers();
    if (field == "int" && tree.isNumber()) return doc::Tree(doc::Type::Number, number(tree.text()));
    const bool isObjectStatus = field == "status" && tree.isObject();
    // Under a ConfigMap's `data`, any key holds free text.
    if (holdsNoNames(field) && !isObjectStatus && parent != "data") return tree;
    if (tree.isString()) return doc::Tree::string(string(tree.text(), field, parent));
    doc::Tree out(tree.type(), tree.text());
    for (const doc::Tree& child : tree) {
      if (tree.isArray()) {
        out.add(isResourceMap(field) && child.isObject() ? value(child, "", "") : value(child, field, parent));
      } else if (isMapEntry(field, child.key())) {
        out.add(entryKey(child.key(), field), entryValue(child, field));
      } else if (child.key() == "apiVersion" || child.key() == "kind") {
        // An HPA names such a kind without its group.
        if (load::isWellKnownWorkload({tree["apiVersion"].text(), tree["kind"].text()}))
          names_.keep(tree["kind"].text());
        out.add(child.key(), inConfig_ || hasPublicKind(tree) ? child : doc::Tree::string(customType(child)));
      } else if (child.key() != "message") {
        out.add(child.key(), value(child, child.key(), field));
      }
    }
    return out;
  }

  std::string entryKey(std::string_view key, std::string_view map) {
    if (inDevices_ && (map == "attributes" || isResourceMap(map))) return deviceKey(key);
    return isResourceMap(map) ? resourceName(key) : name(key);
  }

  doc::Tree entryValue(const doc::Tree& entry, std::string_view map) {
    if (isResourceMap(map) || (map == "annotations" && isSettingAnnotation(entry.key(), entry.text()))) return entry;
    return value(entry, "", "");
  }

  std::string string(std::string_view text, std::string_view field, std::string_view parent) {
    if (field == "capacity" || (inConfig_ && field == "name" && isPluginName(text))) return std::string(text);
    // A vendor's suffix, or a version's prerelease, is a word like any other.
    if (field == "kubeletVersion" || field == "version") {
      const std::size_t suffix = std::min(text.find_first_not_of("v.0123456789"), text.size());
      return concat(text.substr(0, suffix), names_.rename(text.substr(suffix)));
    }
    if (field == "resource" && text == api::Pod::kKind.resource) return std::string(text);
    if (parseTime(text)) return std::string(text);
    if (field == "expression") return marks_ != nullptr ? marks_->standIn(text) : expression(text);
    if (field == "matchAttribute" || field == "distinctAttribute") return deviceKey(text);
    // The parent is `resources` or `managedResources`.
    if (inConfig_ && (field == "ignoredResources" || (field == "name" && parent.ends_with("esources")))) {
      return resourceName(text);
    }
    return name(text);
  }

  std::string name(std::string_view text) { return renamedName(names_, text); }

  std::string number(std::string_view text) {
    names_.keepOrderOfNumbers();
    return names_.rename(text);
  }

  // The kind of a custom resource is its author's choice, and its group may be a company's domain.
  std::string customType(const doc::Tree& member) {
    const std::string_view text = member.text();
    if (member.key() == "kind") return names_.rename(text);
    const std::string_view group = api::Kind{text}.group();
    return group.find('.') == std::string_view::npos ? std::string(text)
                                                     : concat(name(group), text.substr(group.size()));
  }

  std::string resourceName(std::string_view text) {
    if (text.starts_with("count/")) {
      const std::string_view counted = text.substr(text.find('/') + 1);
      const auto isIt = [counted](const api::Kind* kind) { return load::qualifiedResource(*kind) == counted; };
      return std::ranges::any_of(load::servedKinds(), isIt) ? std::string(text) : "count/" + name(counted);
    }
    if (text.find('/') == std::string_view::npos) return std::string(text);
    for (const std::string_view ofQuota : {"requests.", "limits."}) {
      if (text.starts_with(ofQuota)) return concat(ofQuota, name(text.substr(ofQuota.size())));
    }
    return name(text);
  }

  // A selector spells the domain and the id apart.
  std::string deviceKey(std::string_view text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string_view::npos) return names_.rename(text);
    return concat(name(text.substr(0, slash)), '/', names_.rename(text.substr(slash + 1)));
  }

  std::string expression(std::string_view text) {
    std::string out;
    while (!text.empty()) {
      const std::string_view token = text.substr(0, celTokenLength(text));
      text.remove_prefix(token.size());
      out += isCelVocabulary(out, token, text) ? std::string(token) : celToken(token);
    }
    return out;
  }

  std::string celToken(std::string_view token) {
    const std::string_view words = isCelString(token) ? token.substr(1, token.size() - 2) : token;
    if (isDigit(token.front())) return number(token);
    return isCelString(token) ? concat(token.front(), name(words), token.back()) : names_.rename(token);
  }

  Pseudonyms& names_;
  SelectorMarks* marks_;
  bool inDevices_ = false;
  bool inConfig_ = false;
};

}  // namespace

std::string Anonymized::renamedKey(std::string_view key) {
  std::vector<std::string> parts;
  for (const std::string_view part : split(key, "/")) parts.push_back(renamedName(names, part));
  return join(parts, "/");
}

Anonymized anonymize(const api::Snapshot& source, DeviceSelectors selectors) {
  Anonymized out{.snapshot = source};
  out.snapshot.warnings.clear();
  std::vector<api::ObjectPtr>& objects = out.snapshot.objects;
  std::erase_if(objects, [](const api::ObjectPtr& object) { return api::as<api::Event>(object) != nullptr; });

  out.names.keep(kMeaningfulWords);
  SelectorMarks marks;
  Renamer renamer(out.names, selectors == DeviceSelectors::Replace ? &marks : nullptr);
  // A first pass only gathers the words.
  for (const api::ObjectPtr& object : source.replaced) renamer.rename(*object);
  for (const api::ObjectPtr& object : objects) {
    for (const load::KindEntry& row : load::allKinds()) {
      if (isReadBy(row, *object)) out.names.keep(row.words);
    }
    renamer.rename(*object);
  }
  out.names.assign();
  for (std::vector<api::ObjectPtr>* list : {&objects, &out.snapshot.replaced}) {
    for (api::ObjectPtr& object : *list) {
      const std::shared_ptr<api::Object> renamed = load::decodeObject(renamer.rename(*object));
      if (const auto* slice = api::as<api::ResourceSlice>(object)) {
        marks.mark(*slice, static_cast<api::ResourceSlice&>(*renamed));
      }
      object = renamed;
    }
  }
  return out;
}

}  // namespace ksched::snapshot
