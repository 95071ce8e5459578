#include "render/subjects.h"

#include "base/phrases.h"
#include "cluster/owner.h"
#include "render/explanation.h"
#include "render/fixes.h"
#include "render/write_explanation.h"

namespace ksched::render {

void Subjects::add(analysis::WorkloadExplanation workload) {
  const Owner& owner = workload.owner;
  entries.push_back({owner.kind,
                     {.name = owner.key.name, .ns = owner.key.ns},
                     workload.origin,
                     !workload.cause.empty(),
                     workload.stored,
                     std::pair(workload.wanted, workload.running),
                     std::move(workload.headline),
                     std::move(workload.cause),
                     std::move(workload.background),
                     std::move(workload.fixes),
                     workload.isQueued});
}

void Subjects::add(const api::Object& claim, analysis::ClaimExplanation verdict) {
  entries.push_back({.kind = Symbol(claim.kind().name),
                     .metadata = claim.metadata,
                     .origin = claim.origin,
                     .stuck = verdict.stuck,
                     .headline = std::move(verdict.headline),
                     .cause = std::move(verdict.cause),
                     .background = std::move(verdict.background)});
}

void Subjects::write(doc::Writer& out) const {
  if (entries.empty()) return;
  out.key("subjects").object([&] {
    for (const Entry& entry : entries) {
      out.key(concat(entry.metadata.ns, entry.metadata.ns.empty() ? "" : "/", lowerCase(entry.kind.text()), '/',
                     entry.metadata.name))
          .object([&] {
            out.field("stuck", entry.stuck);
            if (entry.wantedAndRunning) {
              out.field("wanted", entry.wantedAndRunning->first);
              out.field("running", entry.wantedAndRunning->second);
            }
            out.key("explanation").object([&] { writeVerdict(out, entry.headline, entry.cause, entry.background); });
            if (entry.fixes) writeFixes(out, entry.fixes->best);
          });
    }
  });
}

void Subjects::print(Page& page, bool wide) const {
  for (const Entry& entry : entries) {
    const Style style = entry.stuck ? Style::Bad : Style::Plain;
    page.paragraph(Text(entry.name(), Style::Bold) + " " + Text(entry.headline, style) +
                   Text(entry.cause.empty() ? "." : concat(": ", entry.cause, fullStop(entry.cause)), Style::Bold));
    printBackground(page, entry.background);
    if (entry.cause.empty()) continue;
    page.gap();
    if (entry.fixes) printBestFix(page, *entry.fixes);
    if (wide || entries.size() == 1) {
      for (const Chart& chart : entry.background.charts) printChart(page, chart);
    }
    if (entry.fixes && (wide || entries.size() == 1)) printOtherFixes(page, *entry.fixes);
    page.gap();
  }
}

// The refused pods of a manifest are findings already, but one that a queue holds has no pods.
std::vector<outcome::Finding> Subjects::findings() const {
  std::vector<outcome::Finding> all;
  for (const Entry& entry : entries) {
    if (!entry.stuck || !(entry.isOld || entry.isQueued) || !entry.wantedAndRunning) continue;
    all.push_back({.key = {entry.metadata.ns, entry.metadata.name},
                   .noun = "workload",
                   .result = "short of pods",
                   .message = entry.cause,
                   .fails = true,
                   .isOld = entry.isOld,
                   .origin = entry.origin});
  }
  return all;
}

}  // namespace ksched::render
