#include "scheduler/config/profile_builder.h"

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <utility>

#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "release/behaviour.h"
#include "scheduler/config/config_mistakes.h"

namespace ksched::scheduler {
namespace {

using PluginEntries = std::vector<api::PluginEntry>;

// The real order, which decides the error that is met first.
constexpr std::array kPointsAsChecked{Point::PreFilter, Point::Filter, Point::PostFilter, Point::Reserve,
                                      Point::PreScore,  Point::Score,  Point::PreBind,    Point::Bind,
                                      Point::PostBind,  Point::Permit, Point::PreEnqueue, Point::QueueSort};

bool listsPlugin(const PluginEntries& entries, std::string_view name) {
  return std::any_of(entries.begin(), entries.end(), [&](const api::PluginEntry& entry) { return entry.name == name; });
}

// A default that is enabled again keeps its place, and takes the new weight.
PluginEntries mergeWithDefaults(const api::PluginSet& custom, const release::Release& release) {
  PluginEntries merged;
  PluginEntries added = custom.enabled;
  for (const release::DefaultPlugin& usual : release.defaultPlugins()) {
    if (listsPlugin(custom.disabled, "*") || listsPlugin(custom.disabled, usual.name)) continue;
    const auto again =
        std::find_if(added.rbegin(), added.rend(), [&](const auto& one) { return one.name == usual.name; });
    if (again == added.rend()) {
      merged.push_back({Symbol(usual.name), usual.weight});
    } else {
      merged.push_back(*again);
      added.erase(std::next(again).base());
    }
  }
  merged.insert(merged.end(), added.begin(), added.end());
  return merged;
}

class ProfileBuilder {
 public:
  ProfileBuilder(const api::ProfileConfig& config, const release::Release& release, const Choices& choices,
                 Warnings& warnings)
      : config_(config),
        release_(release),
        choices_(choices),
        warnings_(warnings),
        context_(concat("initializing profiles: creating profile for scheduler name ", config.schedulerName, ": ")),
        multiPoint_(mergeWithDefaults(setNamed("multiPoint"), release)) {}

  Profile build() && {
    profile_.schedulerName = config_.schedulerName;
    checkArguments();
    for (const Point point : kPointsAsChecked) checkListedAt(point);
    std::array<PluginEntries, kPointsAsChecked.size()> expanded;
    const auto at = [&](Point point) -> PluginEntries& { return expanded.at(static_cast<std::size_t>(point)); };
    for (const Point point : kPointsAsChecked) at(point) = expand(point);
    checkSortAndBind(at(Point::QueueSort), at(Point::Bind));
    setWeights();

    for (const api::PluginEntry& entry : multiPoint_) instanceOf(entry.name);
    for (const Point point : kPointsAsChecked) {
      for (const api::PluginEntry& entry : at(point)) enable(point, instanceOf(entry.name));
    }
    if (profile_.at(Point::QueueSort).empty()) enable(Point::QueueSort, instanceOf(Symbol("PrioritySort")));
    return std::move(profile_);
  }

 private:
  const api::PluginSet& setNamed(std::string_view field) const {
    static const api::PluginSet none;
    const auto found = config_.plugins.find(field);
    return found != config_.plugins.end() ? found->second : none;
  }

  const api::PluginSet& setAt(Point point) const { return setNamed(uncapitalized(std::string(nameOf(point)))); }

  const plugins::Entry* registered(Symbol name) const {
    return plugins::findPlugin(name.text(), release_, choices_.gangScheduler);
  }

  [[noreturn]] void refuse(const Origin& origin, std::string_view text, std::string_view remedy = "") const {
    throw configError(origin.file.empty() ? config_.origin : origin, concat(context_, text), remedy);
  }

  [[noreturn]] void refuseTwice(const api::PluginEntry& entry, Point point) const {
    refuse(entry.origin,
           concat("plugin ", goQuoted(entry.name.text()), " already registered as \"", nameOf(point), "Plugin\""));
  }

  void checkArguments() const {
    for (const api::ConfiguredPlugin& plugin : config_.pluginConfig) {
      const std::string_view name = plugin.name.text();
      const auto enables = [&](const auto& set) { return listsPlugin(set.second.enabled, name); };
      if (!listsPlugin(multiPoint_, name) && std::none_of(config_.plugins.begin(), config_.plugins.end(), enables))
        continue;
      raiseInvalidFields(plugin.atStart, release_, concat(context_, "initializing plugin ", goQuoted(name), ": "));
    }
  }

  // For a name that is not registered: the stock scheduler would refuse it, but the user may run a build that has it.
  void requireOutOfTree(const api::PluginEntry& entry, Point point) const {
    const std::string_view name = entry.name.text();
    const std::vector<std::string>& declared = choices_.outOfTreePlugins;
    if (plugins::isKnownOutOfTree(name) || contains(declared, name)) return;
    const std::vector<std::string> stock = plugins::pluginNames();
    const std::vector<std::string> near = nearSpellings(name, stock);
    const bool hasArguments = std::any_of(config_.pluginConfig.begin(), config_.pluginConfig.end(),
                                          [&](const api::ConfiguredPlugin& one) { return one.name == name; });
    const bool ofAnotherRelease = contains(stock, name);
    const bool customBuild = hasArguments || config_.schedulerName != api::kDefaultScheduler;
    if (customBuild && near.empty() && !ofAnotherRelease && !name.empty()) return;

    std::string remedy = near.empty() ? "" : concat("Did you mean ", near.front(), "? ");
    if (ofAnotherRelease) remedy = concat("Kubernetes ", toString(release_.version()), " does not have it. ");
    refuse(entry.origin, concat(nameOf(point), "Plugin ", goQuoted(name), " does not exist"),
           concat(remedy, "If your scheduler is built with this plugin, name it with --out-of-tree-plugin."));
  }

  void checkListedAt(Point point) const {
    PluginEntries seen;
    for (const api::PluginEntry& entry : setAt(point).enabled) {
      const plugins::Entry* plugin = registered(entry.name);
      if (plugin == nullptr) {
        requireOutOfTree(entry, point);
      } else if (!plugin->extends(point, release_)) {
        refuse(entry.origin,
               concat("plugin ", goQuoted(entry.name.text()), " does not extend ", nameOf(point), "Plugin plugin"),
               "Delete this entry.");
      }
      if (listsPlugin(seen, entry.name.text())) refuseTwice(entry, point);
      seen.push_back(entry);
    }
  }

  // First those that the point lists and multiPoint has too, then the rest of multiPoint, then the rest of the point.
  PluginEntries expand(Point point) const {
    const api::PluginSet& own = setAt(point);
    if (listsPlugin(own.disabled, "*")) return own.enabled;
    PluginEntries overridden;
    PluginEntries inherited;
    for (const api::PluginEntry& entry : multiPoint_) {
      const plugins::Entry* plugin = registered(entry.name);
      const std::string_view name = entry.name.text();
      if (plugin == nullptr) requireOutOfTree(entry, point);
      if (plugin == nullptr || !plugin->extends(point, release_) || listsPlugin(own.disabled, name)) continue;
      if (listsPlugin(inherited, name)) refuseTwice(entry, point);
      (listsPlugin(own.enabled, name) ? overridden : inherited).push_back(entry);
    }
    PluginEntries all = own.enabled;
    const auto rest = std::stable_partition(
        all.begin(), all.end(), [&](const auto& entry) { return listsPlugin(overridden, entry.name.text()); });
    all.insert(rest, inherited.begin(), inherited.end());
    return all;
  }

  void checkSortAndBind(const PluginEntries& sorts, const PluginEntries& binders) const {
    // We cannot know which points an out-of-tree plugin of multiPoint fills.
    const bool unknownPoints = std::any_of(multiPoint_.begin(), multiPoint_.end(),
                                           [&](const auto& entry) { return registered(entry.name) == nullptr; });
    const std::string profile = concat(" for profile with scheduler name ", goQuoted(config_.schedulerName.text()));
    if (sorts.size() > 1 || (sorts.empty() && !unknownPoints)) {
      refuse(sorts.empty() ? Origin{} : sorts.back().origin,
             concat("only one queue sort plugin required", profile, ", but got ", sorts.size()),
             sorts.empty() ? ""
                           : concat("Put this under plugins: queueSort: {enabled: [{name: ", sorts.back().name,
                                    R"(}], disabled: [{name: "*"}]})"));
    }
    if (binders.empty() && !unknownPoints) refuse({}, "at least one bind plugin is needed" + profile);
  }

  void setWeights() {
    PluginEntries entries = setAt(Point::Score).enabled;
    entries.insert(entries.end(), multiPoint_.begin(), multiPoint_.end());
    std::int64_t total = 0;
    for (const api::PluginEntry& entry : entries) {
      const plugins::Entry* plugin = registered(entry.name);
      if (plugin == nullptr || !plugin->extends(Point::Score, release_)) continue;
      const std::int64_t weight = entry.weight == 0 ? 1 : entry.weight;
      if (!profile_.scoreWeights.emplace(entry.name, weight).second) continue;
      // The real test for overflow itself overflows once the sum so far is negative.
      if (total < 0) {
        refuse({},
               concat(release_.has(release::Behaviour::ConfigHasPlacementPoints) ? "score plugins: " : "",
                      "total score of Score plugins could overflow"),
               "A weight is negative.");
      }
      total += weight;
    }
  }

  // Null, with a warning, for a plugin that we do not model.
  const Plugin* instanceOf(Symbol name) {
    for (const auto& made : profile_.plugins) {
      if (made->name == name) return made.get();
    }
    const plugins::Entry* entry = registered(name);
    if (entry == nullptr || entry->make == nullptr) {
      const Warning warning{"NotModelled",
                            concat(entry == nullptr ? "out-of-tree plugin " : "plugin ", name, " of profile ",
                                   config_.schedulerName, " is not modelled: the answer leaves it out")};
      addOnce(warnings_, warning);
      profile_.partial = true;
      return nullptr;
    }
    const std::shared_ptr<Plugin> plugin = entry->make(config_.args);
    plugin->name = name;
    return profile_.plugins.emplace_back(plugin).get();
  }

  void enable(Point point, const Plugin* plugin) {
    if (plugin != nullptr) profile_.enabled.at(static_cast<std::size_t>(point)).push_back(plugin);
  }

  const api::ProfileConfig& config_;
  const release::Release& release_;
  const Choices& choices_;
  Warnings& warnings_;
  std::string context_;
  PluginEntries multiPoint_;
  Profile profile_;
};

}  // namespace

Profile buildProfile(const api::ProfileConfig& config, const release::Release& release, const Choices& choices,
                     Warnings& warnings) {
  return ProfileBuilder(config, release, choices, warnings).build();
}

}  // namespace ksched::scheduler
