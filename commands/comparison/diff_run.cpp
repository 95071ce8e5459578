#include "commands/comparison/diff_run.h"

#include <algorithm>

#include "base/phrases.h"
#include "base/text.h"
#include "commands/comparison/diff_flags.h"
#include "commands/comparison/outdated_gangs.h"
#include "commands/steps/flags.h"
#include "commands/steps/inputs.h"
#include "commands/steps/keys.h"
#include "commands/steps/output.h"
#include "diff/outcome_shape.h"
#include "diff/stated.h"
#include "diff/update.h"
#include "diff/validate.h"
#include "diff/words.h"
#include "doc/parse.h"
#include "doc/text_writer.h"
#include "doc/tree.h"
#include "load/load.h"
#include "outcome/pod_outcome.h"
#include "render/write_outcome.h"

namespace ksched::commands {
namespace {

// Another choice among equal nodes would move later pods, and those would show as differences.
void breakTiesAs(const outcome::Outcome& earlier, scheduler::Scheduler& scheduler) {
  const auto choices = std::make_shared<std::unordered_map<api::NamespacedName, Symbol>>();
  for (const outcome::PodOutcome& pod : earlier.pods) {
    (*choices)[pod.key] = pod.preemption && pod.node.empty() ? pod.preemption->nominatedNode : pod.node;
  }
  for (Profile& profile : scheduler.profiles) profile.tieChoices = choices;
}

std::string fileLabel(const std::string& path) { return path == "-" ? "<stdin>" : path; }

doc::Tree withoutEmptyFields(doc::Tree value) {
  if (!value.isObject()) return value;
  std::erase_if(value.children(), diff::isEmpty);
  for (doc::Tree& member : value.children()) member = withoutEmptyFields(std::move(member));
  return value;
}

// Which node a pod gets changes with every snapshot, so a new expectation only says that it gets one.
void forgetPlacements(doc::Tree& outcome) {
  doc::Tree* pods = outcome.find("pods");
  if (pods == nullptr) return;
  for (doc::Tree& pod : pods->children()) {
    if (pod["result"].text() != nameOf(outcome::Result::Scheduled)) continue;
    for (const char* field : {"node", "bestNodes", "feasibleNodes", "scores", "rejections"}) pod.erase(field);
  }
}

// "pool=web", if these nodes have that label and no other node has. Otherwise empty.
std::string labelOfExactly(const Cluster& cluster, const std::vector<std::string>& names) {
  std::vector<const api::Node*> nodes;
  for (const std::string& name : names) {
    const NodeId id = cluster.nodeId(Symbol(name));
    if (!id) return "";
    nodes.push_back(&cluster.node(id));
  }
  for (const auto& label : nodes.front()->labels()) {
    const auto hasLabel = [&](const api::Node* node) { return node->labels().get(label.first) == label.second; };
    if (label.second.empty() || !std::all_of(nodes.begin(), nodes.end(), hasLabel)) continue;
    std::size_t count = 0;
    cluster.allNodes().forEach([&](NodeId id) { count += hasLabel(&cluster.node(id)) ? 1 : 0; });
    if (count == nodes.size() && count < cluster.nodeCount()) return concat(label.first, '=', label.second);
  }
  return "";
}

}  // namespace

const DiffRun& DiffRun::open(const Invocation& invocation, std::optional<Expectation> expectation) {
  if (invocation.has(kExpected)) expectation = Expectation{invocation.value(kExpected)};
  const auto run = std::make_shared<DiffRun>(invocation, std::move(expectation));
  invocation.kept.push_back(run);
  return *run;
}

DiffRun::DiffRun(const Invocation& invocation, std::optional<Expectation> expectation)
    : invocation_(invocation), subject_(subjectOf(*invocation.command)), expectation_(std::move(expectation)) {
  checkDiffFlags(invocation, expectation_.has_value());
  options_ = {.view = subject_.view,
              .exact = invocation.has(kExact),
              .selects = [this](std::string_view section, std::string_view key) { return selects(section, key); }};
  context_ = makeContext();
  if (expectation_) {
    readExpected();
    invocation.has(kActual) ? readActual() : computeActual();
  } else {
    invocation.has(kObserved) ? observe() : computeBothWorlds();
  }
  if (isNew_ && !invocation.has(kExact)) forgetPlacements(sides_.actual);
  comparison_ = diff::compare(sides_.expected, sides_.actual, options_);
  addTwins(comparison_, twins_);
  if (expectation_) {
    for (const Warning& warning : outdatedGangExpectations(comparison_)) invocation.warn(warning);
  }
  if (comparison_.empty() && (isNew_ || !options_.exact)) {
    throw InputError(concat(context_.expectedName, ": nothing to compare for ", invocation.command->name,
                            invocation.has(kNamespace) || invocation.has(kSelector) ? " within -n and -l" : ""));
  }
}

render::DiffContext DiffRun::makeContext() const {
  const auto workloadOf = [this](const diff::Entry& entry) {
    return podOf(entry) != nullptr ? session_->workloadOf(keyFrom(entry.key)) : "";
  };
  const auto labelOf = [this](const std::vector<std::string>& nodes) {
    return session_ != nullptr ? labelOfExactly(session_->cluster(), nodes) : "";
  };
  return {.view = subject_.view,
          .workloadOf = workloadOf,
          .whyAbsent = [this](const diff::Entry& entry) { return whyAbsent(entry); },
          .labelOf = labelOf};
}

void DiffRun::readExpected() {
  const std::string& path = context_.expectedName = fileLabel(expectation_->path);
  isNew_ = !expectation_->exists();
  if (isNew_ && !invocation_.has(kUpdate)) {
    throw InputError(concat(path, expectation_->inTest ? ": the Test has no expect" : ": no such file, or an empty one",
                            "; --update writes it"));
  }
  sides_.expected = expectation_->read();
  options_.exact = options_.exact || isNew_;
  const bool statesASection = !diff::projected(sides_.expected, diff::outcomeShape(), subject_.view).empty();
  if (!isNew_ && !(options_.exact ? statesASection : diff::statesAnything(sides_.expected, subject_.view))) {
    throw InputError(sides_.expected.origin(), concat("states nothing that ", invocation_.command->name, " compares"));
  }
}

void DiffRun::readActual() {
  context_.actualName = fileLabel(invocation_.value(kActual));
  sides_.actual = doc::parseOneFile(invocation_.value(kActual));
  diff::validateActual(sides_.actual);
}

outcome::Outcome& DiffRun::compute(Session& session, outcome::Detail detail) {
  session_ = &session;
  outcome::Outcome& outcome = subject_.compute(session, detail);
  failOn_.emplace(session, outcome);
  return outcome;
}

bool DiffRun::comparesDetail() const { return subject_.impliesDetail || invocation_.has(kDetail); }

void DiffRun::computeActual() {
  const auto states = [&](auto wanted) { return diff::states(sides_.expected, subject_.view, wanted); };
  const bool inDetail =
      (options_.exact && comparesDetail()) || states([](const diff::Shape& field) { return field.needsDetail; });
  options_.ignoresBestNodes = !inDetail && !states([](const diff::Shape& field) { return field.name == "bestNodes"; });
  const outcome::Outcome& outcome =
      compute(Session::open(invocation_), inDetail ? outcome::Detail::Full : outcome::Detail::Ties);
  sides_.actual = options_.exact ? render::toTree(outcome) : statedPart(outcome, sides_.expected["pods"]);
  context_.actualName = concat("computed as ", outcome.basis.kubeVersion);
}

void DiffRun::computeBothWorlds() {
  const std::optional<VersionChoice> version = versionAskedFor(invocation_, kAgainstVersion);
  Session& first = Session::open(invocation_);
  api::Snapshot changed = first.snapshot();
  if (invocation_.has(kAgainstFile)) load::overlay(changed, readFiles(invocation_, kAgainstFile));
  if (invocation_.has(kAgainstConfig)) addConfig(changed, invocation_.value(kAgainstConfig));
  Session& second = Session::open(invocation_, std::move(changed), version.value_or(first.version()));

  const outcome::Detail detail = comparesDetail() ? outcome::Detail::Full : outcome::Detail::Ties;
  outcome::Outcome& before = compute(first, detail);
  breakTiesAs(before, second.scheduler());
  sides_ = sidesOfWorlds(before, compute(second, detail), subject_.impliesDetail ? &twins_ : nullptr);
  context_.comparesWorlds = true;
  options_.exact = true;
  options_.ignoresBestNodes = !comparesDetail();

  std::vector<std::string> changes = invocation_.values(kAgainstFile);
  if (invocation_.has(kAgainstConfig)) changes.push_back(invocation_.value(kAgainstConfig));
  context_.expectedName = concat("as ", first.basis().kubeVersion);
  context_.actualName = concat("as ", second.basis().kubeVersion, changes.empty() ? "" : " with ", listed(changes));
}

void DiffRun::observe() {
  session_ = &Session::open(invocation_);
  sides_ = subject_.observe(*session_);
  context_.expectedName = "observed";
  context_.actualName = concat("computed as ", session_->basis().kubeVersion);
}

// -n and -l narrow both sides.
bool DiffRun::selects(std::string_view section, std::string_view text) const {
  const api::NamespacedName key = keyFrom(text);
  if (session_ != nullptr && section == "pods") return session_->selectsPod(key);
  if (session_ != nullptr && section == "podGroups") return session_->selectsGang(key);
  if (!diff::outcomeShape().member(section)->hasNamespaces) return true;
  return session_ != nullptr ? session_->selectsOther(key) : chosenNamespace(invocation_).value_or(key.ns) == key.ns;
}

const api::Pod* DiffRun::podOf(const diff::Entry& entry) const {
  return session_ != nullptr && entry.section == "pods" ? session_->pod(keyFrom(entry.key)) : nullptr;
}

std::string DiffRun::whyAbsent(const diff::Entry& entry) const {
  if (const api::Pod* pod = podOf(entry)) {
    return pod->hasNode() ? concat("It is not pending: the snapshot has it on ", pod->spec.nodeName, '.')
                          : "It has ended.";
  }
  constexpr std::size_t kMostNamesSearched = 1000;
  const doc::Tree& present = sides_.actual[entry.section];
  if (context_.comparesWorlds || present.size() > kMostNamesSearched) return "";
  std::vector<std::string> keys;
  for (const doc::Tree& other : present) keys.push_back(other.key());
  const std::vector<std::string> near = nearSpellings(entry.key, keys);
  return near.empty() ? "" : concat("Did you mean ", near.front(), '?');
}

bool DiffRun::differs() const {
  return std::any_of(comparison_.begin(), comparison_.end(), [](const diff::Entry& entry) { return entry.differs(); });
}

doc::Tree DiffRun::accepted() const {
  doc::Tree outcome = diff::updated(sides_.expected, sides_.actual, options_);
  if (invocation_.has(kUpdate) && !invocation_.has(kExact) && !diff::statesAnything(outcome, subject_.view)) {
    throw InputError(concat(context_.expectedName,
                            ": not updated, as none of its entries exists and it would state "
                            "nothing; add --exact to take the present ones"));
  }
  return outcome;
}

void DiffRun::print(Page& page, bool wide) const {
  if (isNew_) {
    page.line(concat("Wrote ", counted(comparison_.size(), "expectation"), " to ", context_.expectedName, " (",
                     context_.actualName, ")."));
    return;
  }
  page.paragraph({render::headlineOf(comparison_, context_), differs() ? Style::Bold : Style::Good});
  render::printDifferences(page, comparison_, context_, wide);
  if (!differs() || !expectation_ || !expectation_->isEditable()) return;
  page.gap();
  page.line({invocation_.has(kUpdate) ? concat("Updated ", context_.expectedName, '.') : "To accept: add --update",
             Style::Dim});
}

void DiffRun::write(doc::Writer& out) const {
  if (session_ != nullptr) render::writeBasis(out, session_->basis());
  render::writeWarnings(out, invocation_.warned);
  out.field("expectedFrom", context_.expectedName);
  out.field("actualFrom", context_.actualName);
  render::writeDifferences(out, comparison_);
}

render::Report DiffRun::report(const std::string& suite) const {
  render::Report report{.headline = render::headlineOf(comparison_, context_), .warnings = invocation_.warned};
  for (const diff::Entry& entry : comparison_) {
    render::Check& check = report.checks.emplace_back(
        render::Check{.suite = suite, .name = std::string(entry.key.empty() ? entry.section : entry.key)});
    const api::Pod* pod = podOf(entry);
    const bool isManifest = pod != nullptr && !pod->stored;
    check.origin = pod != nullptr && (isManifest || !expectation_) ? pod->origin : entry.expected->origin();
    if (check.origin.file.empty() && expectation_) check.origin.file = Symbol(expectation_->path);
    if (!entry.differs() || invocation_.has(kUpdate)) continue;
    check.standing = render::Standing::Failed;
    check.workload = context_.workloadOf(entry);
    check.summary = render::summaryOf(entry);
    check.detail = plainText([&](Page& page) { render::printDifferences(page, {entry}, context_, false); });
  }
  if (failOn_) {
    for (render::Check& check : failOn_->report().checks) {
      check.suite = concat(suite, " --fail-on");
      report.checks.push_back(std::move(check));
    }
  }
  return report;
}

std::string DiffRun::unified() const {
  if (!differs()) return "";
  if (expectation_) return expectation_->patch(sides_.expected, accepted());
  const doc::Tree before = diff::projected(sides_.expected, diff::outcomeShape(), subject_.view);
  const auto yaml = [&](const doc::Tree& side) {
    return toString(withoutEmptyFields(withTwins(side, twins_)), doc::Format::Yaml);
  };
  return diff::unifiedDiff(context_.expectedName, yaml(before), context_.actualName,
                           yaml(diff::updated(before, sides_.actual, options_)));
}

}  // namespace ksched::commands
