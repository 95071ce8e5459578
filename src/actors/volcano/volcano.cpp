#include "actors/volcano/volcano.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "actors/volcano/amounts.h"
#include "actors/volcano/run.h"
#include "api/gang_membership.h"
#include "api/gangs.h"
#include "api/object.h"
#include "api/volcano.h"
#include "api/well_known.h"
#include "base/symbol.h"
#include "cluster/edit.h"
#include "cluster/gangs.h"
#include "cluster/pod_tallies.h"
#include "cluster/resources.h"
#include "doc/writer.h"
#include "framework/profile.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "outcome/podgroup_outcome.h"
#include "outcome/section.h"
#include "page/page.h"
#include "scheduler/gangs/gang_report.h"

namespace ksched::volcano {

namespace {

// `queues`. A new group that gets no pods has no other entry to fail the gate with.
struct Queues final : outcome::Section {
  void write(doc::Writer& out) const override {
    if (deserved.empty()) return;
    out.key("queues").object([&] {
      for (const auto& entry : deserved) {
        out.key(entry.first.text()).object([&] {
          out.key("deserved").object([&] {
            for (const auto& [name, amount] : entry.second) {
              if (name != api::kPods)
                out.field(name.text(),
                          std::llround(std::clamp(name == api::kMemory ? amount / kMebibyte : amount, -9e18, 9e18)));
            }
          });
        });
      }
    });
  }

  void print(Page& page, bool /*wide*/) const override {
    Table table{{{"PODGROUP WITHOUT PODS"}, {"WHY"}}};
    for (const auto& [group, message] : podless) table.rows.push_back({toString(group->key()), message});
    page.gap();
    page.table(table);
  }

  void keep(const outcome::Selects& selects) override {
    std::erase_if(podless, [&](const auto& entry) { return !selects(entry.first->metadata); });
  }

  std::vector<outcome::Finding> findings() const override {
    std::vector<outcome::Finding> all;
    all.reserve(podless.size());
    for (const auto& [group, message] : podless)
      all.push_back({.key = group->key(),
                     .noun = "PodGroup",
                     .result = "Pending",
                     .message = message,
                     .fails = true,
                     .isOld = group->stored,
                     .origin = group->origin});
    return all;
  }

  std::map<Symbol, Amounts, ByText> deserved;
  std::vector<std::pair<api::ObjectPtr, std::string>> podless;
};

class Volcano final : public actors::Actor {
 public:
  void step(actors::Turn& turn) override {
    const auto matters = [](const Delta& change) { return change.pod || change.is<api::Node>(); };
    if (turn.settings.each || !runsIn(turn.cluster) || (hasRun_ && std::ranges::none_of(turn.news(), matters))) return;
    hasRun_ = true;
    run(turn.server, turn.settings.scheduler->seed, report_);
    addEntries(turn);
  }

  void finish(actors::Turn& turn, outcome::Outcome& outcome) override {
    // A gang's pods cannot be tried alone, so they get a whole run that leaves no trace.
    std::optional<Transaction> untouched;
    if (turn.settings.each && runsIn(turn.cluster)) {
      std::vector<api::NamespacedName> pending = turn.record.withResult(outcome::Result::Skipped);
      std::ranges::sort(pending, api::ByKey());
      untouched.emplace(turn.cluster);
      run(turn.server, turn.settings.scheduler->seed, report_);
      std::erase_if(report_.pods,
                    [&](const auto& entry) { return !std::ranges::binary_search(pending, entry.first, api::ByKey()); });
    } else if (!hasRun_) {
      return;
    }
    addEntries(turn);
    std::erase_if(outcome.podGroups, [](const outcome::PodGroupOutcome& group) { return group.api == "volcano"; });
    auto queues = std::make_shared<Queues>();
    for (const Gang* gang : turn.cluster.index<Gangs>().all(api::Dialect::Volcano))
      outcome.podGroups.push_back(entryOfGang(turn.cluster, *gang, *queues));
    std::ranges::stable_sort(outcome.podGroups, {}, &outcome::PodGroupOutcome::key);
    for (const auto& [name, queue] : report_.queues) {
      if (queue.hasGroups && report_.dividesByWeight) queues->deserved[name] = queue.deserved;
    }
    outcome.sections.push_back(std::move(queues));
  }

 private:
  void addEntries(actors::Turn& turn) const {
    std::vector<outcome::PodOutcome> entries;
    for (const auto& [key, entry] : report_.pods) {
      if (turn.cluster.podId(key)) entries.push_back(entry);
    }
    turn.record.add(std::move(entries));
  }

  outcome::PodGroupOutcome entryOfGang(const Cluster& cluster, const Gang& gang, Queues& queues) const {
    const auto found = report_.groups.find(gang.key);
    outcome::PodGroupOutcome entry{.key = toString(gang.key),
                                   .api = "volcano",
                                   .podGroupObject = gang.object != nullptr,
                                   .minMember = minimumOf(cluster, gang),
                                   .placed = gang.bound};
    if (const auto* object = api::as<api::VolcanoPodGroup>(gang.object)) {
      entry.status = scheduler::reportStatus(object->status, gang.dialect);
      entry.status->conditions = object->status.conditions;
    }
    if (found != report_.groups.end()) entry = found->second.outcome;
    entry.placed = gang.bound;
    if (gang.object != nullptr && gang.members.empty() && gang.ended.empty() &&
        gang.object->metadata.controller() != nullptr &&
        (found == report_.groups.end() || found->second.outcome.status.value().phase == "Pending")) {
      queues.podless.emplace_back(cluster.get(gang.object->kind(), gang.key), entry.enqueueMessage.empty()
                                                                                  ? "its Queue is missing or not Open"
                                                                                  : entry.enqueueMessage);
    }
    return entry;
  }

  Report report_;
  bool hasRun_ = false;
};

}  // namespace

std::unique_ptr<actors::Actor> makeActor(const Cluster& /*cluster*/, const actors::Settings& settings) {
  return settings.scheduler != nullptr &&
                 std::ranges::count(settings.scheduler->profiles, api::kVolcanoScheduler, &Profile::schedulerName) == 0
             ? std::make_unique<Volcano>()
             : nullptr;
}

}  // namespace ksched::volcano
