#include "plugins/pod_affinity/own_term.h"

#include <functional>
#include <string_view>
#include <vector>

#include "api/well_known.h"
#include "base/symbol.h"
#include "base/text.h"
#include "doc/tree.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "evidence/wording.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

const api::PodAffinity& termsOf(const api::Affinity& affinity, bool anti) {
  return anti ? affinity.podAntiAffinity : affinity.podAffinity;
}

Path listPath(const OwnTerm& own, std::string_view list) {
  return Path("spec/affinity") / (own.anti ? "podAntiAffinity" : "podAffinity") /
         concat(list, "DuringSchedulingIgnoredDuringExecution");
}

Path termPath(const OwnTerm& own) { return listPath(own, "required") / own.index; }

std::string ruleOf(const OwnTerm& own) {
  return concat(own.anti ? "the anti-affinity to " : "the pod affinity to ", own.selectorText());
}

Changes changing(const OwnTerm& own, Ops ops) { return {editing(own.cycle.cluster, own.cycle.podId, std::move(ops))}; }

}  // namespace

const api::PodAffinityTerm& OwnTerm::term() const { return termsOf(*cycle.pod.spec.affinity, anti).required[index]; }

std::string OwnTerm::selectorText() const {
  if (!term().labelSelector) return "(no selector)";
  return term().labelSelector->empty() ? "any labels" : toString(*term().labelSelector);
}

Proposal OwnTerm::softened() const {
  constexpr int kHighestWeight = 100;
  const Path list = listPath(*this, "preferred");
  doc::Tree weighted = doc::Tree::object();
  weighted.add("weight", doc::Tree::integer(kHighestWeight));
  const Path place = list / termsOf(*cycle.pod.spec.affinity, anti).preferred.size() / "podAffinityTerm";
  return {Action::SoftenAffinity, concat("Make ", ruleOf(*this), " preferred"),
          changing(*this, {Op::append(list, weighted), Op::move(termPath(*this), place)}), 0.7};
}

Proposal OwnTerm::byNode() const {
  return {Action::LoosenAffinity,
          concat("Apply ", ruleOf(*this), " by node, not by ", domainNoun(term().topologyKey), ','),
          changing(*this, {Op::set(termPath(*this) / "topologyKey", api::kHostnameLabel)}), 0.5};
}

Proposal OwnTerm::lookingIn(Symbol ns) const {
  return {Action::MendRule, concat("Set namespaces: [", ns, "] on ", ruleOf(*this)),
          changing(*this, {Op::set(termPath(*this) / "namespaces", std::vector{ns})}), 0.2,
          concat("Only if it is meant to run beside the pods of ", ns, '.')};
}

// The API server turns the key into a requirement when it creates the pod.
void OwnTerm::proposeOwnRevisionOnly(Proposals& out) const {
  if (!cycle.release.has(release::Behaviour::AdmissionMergesAffinityKeys) || !term().labelSelector) return;
  std::vector<Symbol> keys = term().matchLabelKeys;
  keys.push_back(api::kTemplateHashLabel);
  out.push_back({Action::LoosenAffinity,
                 concat("Add matchLabelKeys: [", api::kTemplateHashLabel, "] to the anti-affinity"),
                 changing(*this, {Op::set(termPath(*this) / "matchLabelKeys", keys)}), 0.1});
}

}  // namespace ksched::plugins
