#include "cel/device_value.h"

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"

namespace ksched::cel {
namespace {

Value entryValue(const api::DeviceAttribute& attribute) {
  if (const auto* number = std::get_if<std::int64_t>(&attribute)) return {*number};
  if (const auto* truth = std::get_if<bool>(&attribute)) return {*truth};
  if (const auto* text = std::get_if<Symbol>(&attribute)) return {text->str()};
  const auto* version = std::get_if<api::VersionText>(&attribute);
  if (version == nullptr) throw NotModelled("an attribute that is no int, bool, string or version");
  return semverValue(version->text.text());
}

// The scheduler parses the form that the API server stored.
Value entryValue(const api::DeviceCapacity& capacity) { return quantityValue(toString(capacity.value)); }

// device.attributes[DOMAIN] or device.capacity[DOMAIN].
template <class Entry>
class DomainEntries final : public Map {
 public:
  DomainEntries(const api::SymbolMap<Entry>& entries, Symbol driver, std::string domain)
      : entries_(entries), driver_(driver), domain_(std::move(domain)) {}

  std::vector<Value> keys() const override {
    std::vector<Value> keys;
    for (const auto& entry : entries_) {
      const api::QualifiedName name(entry.first, driver_);
      if (name.domain == domain_) keys.push_back({std::string(name.id)});
    }
    return keys;
  }
  std::optional<Value> find(const Value& key, Budget& budget) const override {
    if (!key.is<std::string>()) return std::nullopt;
    budget.spend(entries_.size() / 8);
    const Entry* entry = api::findQualified(entries_, driver_, {domain_, key.get<std::string>()});
    if (entry == nullptr) return std::nullopt;
    return entryValue(*entry);
  }

 private:
  const api::SymbolMap<Entry>& entries_;
  Symbol driver_;
  std::string domain_;
};

// device.attributes or device.capacity. An unknown domain gives an empty map, though `in` says that it is absent.
template <class Entry>
class Domains final : public Map {
 public:
  Domains(const api::SymbolMap<Entry>& entries, Symbol driver) : entries_(entries), driver_(driver) {}

  std::vector<Value> keys() const override {
    std::vector<std::string_view> domains;
    for (const auto& entry : entries_) domains.push_back(api::QualifiedName(entry.first, driver_).domain);
    sortUnique(domains);
    std::vector<Value> keys;
    keys.reserve(domains.size());
    for (const std::string_view domain : domains) keys.push_back({std::string(domain)});
    return keys;
  }
  std::optional<Value> find(const Value& key, Budget& /*budget*/) const override {
    if (!key.is<std::string>()) return mapValue({});
    return Value{MapPtr(std::make_shared<DomainEntries<Entry>>(entries_, driver_, key.get<std::string>()))};
  }
  bool contains(const Value& key, Budget& budget) const override {
    budget.spend(entries_.size() / 8);
    return key.is<std::string>() && std::any_of(entries_.begin(), entries_.end(), [&](const auto& entry) {
             return api::QualifiedName(entry.first, driver_).domain == key.get<std::string>();
           });
  }

 private:
  const api::SymbolMap<Entry>& entries_;
  Symbol driver_;
};

class DeviceFields final : public Map {
 public:
  DeviceFields(Symbol driver, const api::Device& device) : driver_(driver), device_(device) {}

  std::vector<Value> keys() const override { throw NotModelled("`device` used as a map"); }
  std::optional<Value> find(const Value& key, Budget& /*budget*/) const override {
    const std::string_view field = key.is<std::string>() ? key.get<std::string>() : std::string_view();
    if (field == "driver") return Value{driver_.str()};
    if (field == "attributes") return domainsOf(device_.attributes);
    if (field == "capacity") return domainsOf(device_.capacity);
    if (field == "allowMultipleAllocations") return Value{device_.allowMultipleAllocations};
    throw NotModelled(concat("the field ", goQuoted(field), " of `device`"));
  }

 private:
  template <class Entry>
  Value domainsOf(const api::SymbolMap<Entry>& entries) const {
    return {MapPtr(std::make_shared<Domains<Entry>>(entries, driver_))};
  }

  Symbol driver_;
  const api::Device& device_;
};

}  // namespace

Value deviceValue(Symbol driver, const api::Device& device) {
  return {MapPtr(std::make_shared<DeviceFields>(driver, device))};
}

}  // namespace ksched::cel
