#include "snapshot/anonymize.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <utility>

#include "api/config.h"
#include "api/event.h"
#include "base/lists.h"
#include "base/text.h"
#include "load/objects.h"
#include "snapshot/vocabulary.h"
#include "load/kinds.h"
#include "api/config_map.h"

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

// A keyword, a number, a function, a member of `device`, or the text of a quantity or a version.
bool isCelVocabulary(std::string_view before, std::string_view token, std::string_view after) {
  constexpr std::array<std::string_view, 6> kKeywords{"device", "cel", "in", "null", "true", "false"};
  // Of quantity() and isQuantity(), semver() and isSemver().
  if (isCelString(token)) return before.ends_with("uantity(") || before.ends_with("emver(");
  return contains(kKeywords, token) || isDigit(token.front()) || after.starts_with('(') || before.ends_with("device.");
}

// Renames the encoded form of objects.
class Renamer {
 public:
  Renamer(Pseudonyms& names, DeviceWords deviceWords) : names_(names), deviceWords_(deviceWords) {}

  doc::Tree rename(const api::Object& object) {
    inDevices_ = object.kind().group() == "resource.k8s.io";
    inConfig_ = api::as<api::SchedulerConfig>(&object) != nullptr;
    return value(load::encodeObject(object), "", "");
  }

 private:
  // The items of a list have the list's `field` and `parent`.
  doc::Tree value(const doc::Tree& tree, std::string_view field, std::string_view parent) {
    if (field == "operator" && (tree.text() == "Gt" || tree.text() == "Lt")) names_.keepLongNumbers();
    if (field == "apiVersion" && parent == "ownerReferences") return doc::Tree::string(ownerApiVersion(tree.text()));
    const bool isObjectStatus = field == "status" && tree.isObject();
    if (holdsNoNames(field) && !isObjectStatus) return tree;
    if (tree.isString()) return doc::Tree::string(string(tree.text(), field, parent));
    doc::Tree out(tree.type(), tree.text());
    for (const doc::Tree& child : tree) {
      if (tree.isArray()) {
        out.add(isResourceMap(field) && child.isObject() ? value(child, "", "") : value(child, field, parent));
      } else if (isMapEntry(field, child.key())) {
        out.add(entryKey(child.key(), field), entryValue(child, field));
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
    if (isResourceMap(map) || (map == "annotations" && isSettingAnnotation(entry.key()))) return entry;
    if (map == "attributes" && deviceWords_ == DeviceWords::Keep) names_.keep(entry["string"].text());
    return value(entry, "", "");
  }

  std::string string(std::string_view text, std::string_view field, std::string_view parent) {
    if (field == "capacity" || (inConfig_ && field == "name" && parent == "pluginConfig")) return std::string(text);
    if (parseTime(text)) return std::string(text);
    if (field == "expression") return expression(text);
    if (field == "matchAttribute" || field == "distinctAttribute") return deviceKey(text);
    // The parent is `resources` or `managedResources`.
    if (inConfig_ && (field == "ignoredResources" || (field == "name" && parent.ends_with("esources")))) {
      return resourceName(text);
    }
    return name(text);
  }

  std::string name(std::string_view text) {
    const std::size_t slash = text.find('/');
    const std::string_view domain = text.substr(0, slash);
    const std::string_view rest = text.substr(domain.size());
    if (isReservedValue(text)) return std::string(text);
    if (!isPublicDomain(domain)) return names_.rename(text);
    // Under these domains, users choose a part of the key.
    for (const std::string_view ofClass : {".storageclass.storage.k8s.io", ".deviceclass.resource.k8s.io"}) {
      if (domain.ends_with(ofClass)) {
        return concat(name(domain.substr(0, domain.size() - ofClass.size())), ofClass, rest);
      }
    }
    const bool isOwnRole = domain == "node-role.kubernetes.io" && rest != "/control-plane" && rest != "/master";
    if (rest.empty() || !(isOwnRole || domain == "deviceclass.resource.kubernetes.io")) return std::string(text);
    return concat(domain, '/', name(rest.substr(1)));
  }

  // The group of a custom controller may be its company's domain.
  std::string ownerApiVersion(std::string_view text) {
    const std::string_view group = api::Kind{text}.group();
    return group.find('.') == std::string_view::npos ? std::string(text)
                                                     : concat(name(group), text.substr(group.size()));
  }

  std::string resourceName(std::string_view text) {
    if (text.find('/') == std::string_view::npos || text.starts_with("count/")) return std::string(text);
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
    if (deviceWords_ == DeviceWords::Keep) names_.keep(words);
    return isCelString(token) ? concat(token.front(), name(words), token.back()) : names_.rename(token);
  }

  Pseudonyms& names_;
  DeviceWords deviceWords_;
  bool inDevices_ = false;
  bool inConfig_ = false;
};

}  // namespace

Anonymized anonymize(const api::Snapshot& source, DeviceWords deviceWords) {
  Anonymized out{.snapshot = source};
  out.snapshot.warnings.clear();
  std::vector<api::ObjectPtr>& objects = out.snapshot.objects;
  std::erase_if(objects, [](const api::ObjectPtr& object) { return api::as<api::Event>(object) != nullptr; });

  out.names.keep(kMeaningfulWords);
  Renamer renamer(out.names, deviceWords);
  // A first pass only gathers the words.
  for (const api::ObjectPtr& object : source.replaced) renamer.rename(*object);
  for (const api::ObjectPtr& object : objects) {
    for (const load::KindEntry& row : load::allKinds()) {
      const bool readsIt = api::as<api::ConfigMap>(object) != nullptr && contains(row.configMaps.names, object->metadata.name.text());
      if (row.kind == &object->kind() || readsIt) out.names.keep(row.words);
    }
    renamer.rename(*object);
  }
  out.names.assign();
  for (std::vector<api::ObjectPtr>* list : {&objects, &out.snapshot.replaced}) {
    for (api::ObjectPtr& object : *list) object = load::decodeObject(renamer.rename(*object));
  }
  return out;
}

}  // namespace ksched::snapshot
