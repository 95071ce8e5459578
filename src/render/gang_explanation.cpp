#include "render/gang_explanation.h"

#include "base/phrases.h"
#include "render/fixes.h"
#include "render/outcome_text.h"

namespace ksched::render {
namespace {

void printGangVerdict(Page& page, const analysis::GangExplanation& gang, std::size_t hanging) {
  page.paragraph(Text(gang.outcome.key, Style::Bold) + " " +
                     Text(gang.headline, gang.stuck ? Style::Bad : Style::Good) + ": " +
                     Text(concat(gang.cause, '.'), Style::Bold),
                 0, hanging);
}

void printGangRoles(Page& page, const std::vector<analysis::GangTables::Role>& roles) {
  Table table{{{"ROLE"}, {"PODS", Align::Right}, {"PLACED", Align::Right}, {"STOPPED BY"}}, {}};
  for (const analysis::GangTables::Role& role : roles) {
    table.rows.push_back({role.name, withCommas(role.pods), withCommas(role.placed), role.stoppedBy});
  }
  page.gap();
  page.table(table);
}

void printGangNodes(Page& page, const analysis::GangTables& tables) {
  const bool byResource = !tables.resource.empty();
  Table table{{{"NODE"}, {"MEMBERS", Align::Right}, {byResource ? "REST HELD BY" : "NO MORE BECAUSE"}}, {}};
  if (byResource) table.columns.insert(table.columns.begin() + 1, {concat("FREE ", tables.resource), Align::Right});
  for (const analysis::GangTables::Node& node : tables.nodes) {
    std::vector<Text> row{node.name, withCommas(node.members), node.rest};
    if (byResource) row.insert(row.begin() + 1, node.free);
    table.rows.push_back(std::move(row));
  }
  page.gap();
  page.table(table);
}

void printGangMembers(Page& page, const std::vector<outcome::PodOutcome>& pods) {
  Table table{{{"MEMBER"}, {"RESULT"}, {"NODE OR MESSAGE"}}, {}};
  for (const outcome::PodOutcome& pod : pods) {
    const std::string& why = reasonOf(pod);
    table.rows.push_back({pod.key.name, nameOf(pod.result), why.empty() ? pod.node.str() : why});
  }
  page.gap();
  page.table(table);
}

}  // namespace

void printGang(Page& page, const analysis::GangExplanation& gang, bool wide) {
  printGangVerdict(page, gang, 0);
  for (const std::string& sentence : gang.background) page.paragraph(sentence);
  page.gap();
  if (gang.fixes) printBestFix(page, *gang.fixes);
  if (!gang.tables.roles.empty()) printGangRoles(page, gang.tables.roles);
  if (!gang.tables.nodes.empty()) printGangNodes(page, gang.tables);
  for (const std::string& sentence : gang.remarks) page.paragraph(sentence);
  if (gang.fixes) printOtherFixes(page, *gang.fixes);
  if (wide) printGangMembers(page, gang.pods);
}

void printGangVerdicts(Page& page, const std::vector<analysis::GangExplanation>& gangs) {
  if (gangs.empty()) page.paragraph("No gang is waiting.");
  for (const bool stuck : {true, false}) {
    for (const analysis::GangExplanation& gang : gangs) {
      if (gang.stuck == stuck) printGangVerdict(page, gang, 2);
    }
  }
}

}  // namespace ksched::render
