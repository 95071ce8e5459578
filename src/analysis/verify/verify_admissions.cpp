#include "analysis/verify/verify_admissions.h"

#include <algorithm>
#include <string>

#include "actors/kueue/admissions.h"
#include "actors/kueue/decision.h"
#include "api/kueue.h"
#include "api/object.h"
#include "base/text.h"
#include "cluster/owner.h"

namespace ksched::analysis {

namespace {

// A message dates from the Workload's last try, so its amounts may have changed since.
std::string withoutDigits(std::string text) {
  std::erase_if(text, isDigit);
  return text;
}

Verification verifyAdmission(const kueue::Decision& ours, const api::KueueWorkload& stored) {
  const bool holds = ours.standing <= kueue::Standing::QuotaReserved;
  Verification out{.pod = ours.key(),
                   .computed = {.message = holds ? std::string(nameOf(ours.standing)) : ours.message},
                   .isWorkload = true};
  const api::Condition* recorded = api::findCondition(stored.conditions, "QuotaReserved");
  if (recorded == nullptr || ours.blockedBy || ours.standing == kueue::Standing::Deactivated) {
    out.agreement = holds ? Agreement::Unchecked : Agreement::Agreed;
    if (holds) out.note = "Kueue has not tried it yet";
    return out;
  }
  out.source = RecordSource::Condition;
  out.recordedAt = recorded->lastTransitionTime;
  out.recorded.message =
      recorded->status == "True" ? std::string(nameOf(kueue::Standing::QuotaReserved)) : recorded->message.str();
  if (out.recorded.message == out.computed.message) {
    out.agreement = Agreement::Agreed;
  } else if (ours.partial) {
    out.note = "the answers differ, but ours is partial: see the warnings";
  } else if (withoutDigits(out.recorded.message) == withoutDigits(out.computed.message) ||
             out.recorded.message.starts_with("Workload ")) {
    out.agreement = Agreement::Stale;
    out.note = "Kueue's message dates from its last try";
  } else {
    out.agreement = Agreement::Differs;
  }
  return out;
}

}  // namespace

std::vector<Verification> verifyAdmissions(const Cluster& cluster, const outcome::Outcome& outcome) {
  std::vector<Verification> all;
  const auto* admissions = outcome.section<kueue::Admissions>();
  for (const auto& entry : admissions != nullptr ? admissions->entries : std::vector<kueue::Admissions::Entry>()) {
    const api::ObjectPtr stored = initialLookup(cluster)(api::KueueWorkload::kKind, entry.decision->key());
    if (stored && entry.workload->stored)
      all.push_back(verifyAdmission(*entry.decision, *api::as<api::KueueWorkload>(stored)));
  }
  return all;
}

}  // namespace ksched::analysis
