#include "plugins/pod_affinity/own_term.h"

#include <functional>

#include "api/well_known.h"
#include "base/json_string.h"
#include "evidence/patch_text.h"
#include "evidence/wording.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

const api::PodAffinity& termsOf(const api::Affinity& affinity, bool anti) {
  return anti ? affinity.podAntiAffinity : affinity.podAffinity;
}

std::string termPath(const OwnTerm& own) { return concat(termListPath(own.anti, "required"), '/', own.index); }

std::string ruleOf(const OwnTerm& own) {
  return concat(own.anti ? "the anti-affinity to " : "the pod affinity to ", own.selectorText());
}

Proposal changingTerms(const OwnTerm& own, Proposal proposal, const std::function<void(api::PodAffinity&)>& change) {
  proposal.edits = {edited(own.cycle.pod, [&](api::Pod& copy) {
    api::Affinity& affinity = copy.spec.affinity.edit();
    change(own.anti ? affinity.podAntiAffinity : affinity.podAffinity);
  })};
  proposal.patched = own.cycle.podId;
  return proposal;
}

}  // namespace

const api::PodAffinityTerm& OwnTerm::term() const { return termsOf(*cycle.pod.spec.affinity, anti).required[index]; }

std::string OwnTerm::selectorText() const {
  if (!term().labelSelector) return "(no selector)";
  return term().labelSelector->empty() ? "any labels" : toString(*term().labelSelector);
}

Proposal OwnTerm::softened() const {
  const std::string list = termListPath(anti, "preferred");
  const std::size_t place = termsOf(*cycle.pod.spec.affinity, anti).preferred.size();
  const PodPatch patch{{place == 0 ? PodPatch::Operation{list, R"([{"weight":100}])"}
                                   : PodPatch::Operation{list + "/-", R"({"weight":100})"},
                        {.path = concat(list, '/', place, "/podAffinityTerm"), .movedFrom = termPath(*this)}}};
  return changingTerms(*this,
                       {.action = "soften-affinity",
                        .summary = concat("Make ", ruleOf(*this), " preferred"),
                        .risk = Risk::Serious,
                        .patch = patch},
                       [&](api::PodAffinity& terms) {
                         terms.preferred.push_back({100, term()});
                         terms.required.erase(terms.required.begin() + static_cast<std::ptrdiff_t>(index));
                       });
}

Proposal OwnTerm::byNode() const {
  return changingTerms(
      *this,
      {.action = "affinity-by-node",
       .summary = concat("Apply ", ruleOf(*this), " by node, not by ", domainNoun(term().topologyKey), ','),
       .size = 0.9,
       .patch = {{{termPath(*this) + "/topologyKey", jsonQuoted(api::kHostnameLabel.text())}}}},
      [&](api::PodAffinity& terms) { terms.required[index].topologyKey = api::kHostnameLabel; });
}

Proposal OwnTerm::lookingIn(Symbol ns) const {
  return changingTerms(*this,
                       {.action = "affinity-namespace",
                        .summary = concat("Set namespaces: [", ns, "] on ", ruleOf(*this)),
                        .risk = Risk::Slight,
                        .patch = {{{termPath(*this) + "/namespaces", jsonStrings({ns})}}}},
                       [&](api::PodAffinity& terms) { terms.required[index].namespaces = {ns}; });
}

// The API server turns the key into a requirement when it creates the pod.
void OwnTerm::proposeOwnRevisionOnly(Proposals& out) const {
  if (!cycle.release.has(release::Behaviour::AdmissionMergesAffinityKeys) || !term().labelSelector) return;
  std::vector<Symbol> keys = term().matchLabelKeys;
  keys.push_back(api::kTemplateHashLabel);
  out.push_back(changingTerms(
      *this,
      {.action = "match-label-keys",
       .summary = concat("Add matchLabelKeys: [", api::kTemplateHashLabel, "] to the anti-affinity"),
       .risk = Risk::Slight,
       .patch = {{{termPath(*this) + "/matchLabelKeys", jsonStrings(keys)}}}},
      [&](api::PodAffinity& terms) {
        terms.required[index].matchLabelKeys = keys;
        terms.required[index].labelSelector->matchExpressions.push_back(
            {api::kTemplateHashLabel, api::SelectorOperator::In, {cycle.pod.labels().get(api::kTemplateHashLabel)}});
      }));
}

}  // namespace ksched::plugins
