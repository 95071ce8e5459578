#include "render/explanation.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <string>

#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "evidence/change.h"
#include "outcome/pod_outcome.h"
#include "outcome/status.h"

namespace ksched::render {
void printChart(Page& page, const Chart& chart) {
  constexpr std::int64_t kLongestBar = 16;
  std::int64_t highest = kLongestBar;
  for (const Chart::Bar& bar : chart.bars) highest = std::max(highest, bar.count);
  Table table{{{}, {"", Align::Right}, {}, {}}, {}};
  for (const Chart::Bar& bar : chart.bars) {
    const auto length =
        static_cast<std::size_t>((std::max<std::int64_t>(bar.count, 0) * kLongestBar + highest - 1) / highest);
    table.rows.push_back({bar.name, withCommas(bar.count), std::string(length, '#'), bar.remark});
  }
  page.gap();
  page.paragraph(Text(chart.title, Style::Bold));
  page.table(table, 2);
  if (!chart.rest.empty()) page.paragraph(chart.rest, 2);
}

namespace {

Text reasonWithNodes(const analysis::Explanation::Reason& reason) {
  return reason.names.empty() ? reason.text : concat(reason.text, " [", reason.names, ']');
}

void printFunnel(Page& page, const analysis::Explanation& explanation, bool wide) {
  Table table{{{"LEFT", Align::Right}, {"REMOVED", Align::Right}, {"BY"}}, {}};
  std::size_t left = explanation.nodeCount;
  for (const analysis::Explanation::Reason& step : explanation.funnel) {
    left -= step.nodes;
    const Text cause = reasonWithNodes(step) + Text(wide ? concat(" (", step.plugin, ')') : "", Style::Dim);
    table.rows.push_back({withCommas(left), withCommas(step.nodes), cause});
  }
  page.gap();
  page.table(table);
}

void printNearest(Page& page, const std::vector<analysis::Explanation::NearNode>& nearest) {
  if (nearest.empty()) return;
  Table table{{{"NEAREST"}, {nearest[0].obstacles.size() == 1 ? "ONLY OBSTACLE" : "OBSTACLES"}}, {}};
  for (const analysis::Explanation::NearNode& node : nearest) {
    for (const std::string& obstacle : node.obstacles) {
      table.rows.push_back({&obstacle == node.obstacles.data() ? Text(node.name) : Text(), obstacle});
    }
  }
  page.gap();
  page.table(table);
}

void printEveryReason(Page& page, const std::vector<analysis::Explanation::Reason>& reasons) {
  if (reasons.empty()) return;
  Table table{{{"NODES", Align::Right}, {"PLUGIN"}, {"EVERY REASON (a node can have several)"}}, {}};
  for (const analysis::Explanation::Reason& reason : reasons) {
    table.rows.push_back({withCommas(reason.nodes), Text(reason.plugin, Style::Dim), reasonWithNodes(reason)});
  }
  page.gap();
  page.table(table);
}

void printTopScores(Page& page, const std::vector<analysis::ScoredNode>& top) {
  if (top.empty()) return;
  Table table{{{"SCORE"}}, {}};
  std::vector<Text> totals{Text("total", Style::Bold)};
  for (const analysis::ScoredNode& node : top) {
    table.columns.push_back({node.node.str(), Align::Right});
    totals.emplace_back(concat(node.total), Style::Bold);
  }
  for (std::size_t i = 0; i < top[0].plugins.size(); ++i) {
    std::vector<Text>& row = table.rows.emplace_back(1, top[0].plugins[i].first);
    for (const analysis::ScoredNode& node : top) row.emplace_back(concat(node.plugins[i].second));
  }
  table.rows.push_back(std::move(totals));
  page.gap();
  page.table(table);
}

// "NRF" for NodeResourcesFit.
std::string initialsOf(Symbol plugin) {
  std::string initials = plugin.str();
  std::erase_if(initials, [](unsigned char letter) { return std::isupper(letter) == 0; });
  return initials;
}

}  // namespace

Text verdictOf(const analysis::Explanation& explanation) {
  const bool placed = explanation.outcome.result == outcome::Result::Scheduled && !explanation.stuck;
  return Text(toString(explanation.outcome.key), Style::Bold) + " " +
         Text(explanation.headline, placed ? Style::Good : Style::Bad) + ": " +
         Text(concat(explanation.cause, fullStop(explanation.cause)), Style::Bold);
}

void printVerdict(Page& page, const analysis::Explanation& explanation) {
  page.paragraph(verdictOf(explanation));
  if (explanation.outcome.partial) {
    page.paragraph(Text("Uncertain: what the warnings name could change this answer.", Style::Caution));
  }
  if (explanation.contradictsRecord) page.paragraph(Text(concat("Note: ", explanation.agreement, '.'), Style::Caution));
  if (!explanation.needs.empty()) page.paragraph(concat("Needs ", explanation.needs, '.'));
  printBackground(page, explanation.background);
}

void printBackground(Page& page, const Background& background) {
  for (const std::string& sentence : background.sentences) page.paragraph(sentence);
  for (const KubectlWords& words : background.inspect) page.command(kubectlLine(words), 2);
}

void printReasons(Page& page, const analysis::Explanation& explanation, bool wide) {
  printTopScores(page, explanation.topScores);
  if (!explanation.funnel.empty()) printFunnel(page, explanation, wide);
  if (!explanation.preemption.empty()) page.paragraph(explanation.preemption);
  for (const Chart& chart : explanation.background.charts) printChart(page, chart);
  if (!wide) return;
  printNearest(page, explanation.nearest);
  printEveryReason(page, explanation.reasons);
}

void printBasis(Page& page, const outcome::Basis& basis, const analysis::Explanation& explanation) {
  const bool agrees = !explanation.agreement.empty() && !explanation.contradictsRecord;
  page.gap();
  page.paragraph(
      Text(concat("Computed as kube-scheduler ", basis.kubeVersion, agrees ? "; " + explanation.agreement : "", '.'),
           Style::Dim));
}

void printRawRejections(Page& page, const outcome::PodOutcome& pod) {
  if (!pod.message.empty()) {
    page.gap();
    page.line(Text("THE SCHEDULER'S MESSAGE", Style::Bold));
    page.line(pod.message);
  }
  if (pod.scaleUp && !pod.scaleUp->message.empty()) {
    page.gap();
    page.line(Text("THE AUTOSCALER'S MESSAGE", Style::Bold));
    page.line(pod.scaleUp->message);
  }
  std::map<std::string, std::vector<Symbol>> nodesByStatus;
  pod.diagnosis.nodeToStatus.forEach([&](Symbol node, const Status& status) {
    nodesByStatus[concat(status.plugin, " (", nameOf(status.code), "): ", status.message())].push_back(node);
  });
  if (nodesByStatus.empty()) return;
  page.gap();
  page.line(Text("EACH NODE'S FIRST REJECTION", Style::Bold));
  for (const auto& [status, nodes] : nodesByStatus) {
    page.paragraph(status, 0, 4);
    page.paragraph(join(nodes, ", "), 2);
  }
}

void printNodeChecks(Page& page, Symbol node, const std::vector<analysis::FilterCheck>& checks) {
  page.gap();
  if (checks.empty()) {
    page.paragraph(concat("No check runs on ", node, ": the pod does not get as far as Filter."));
    return;
  }
  Table table{{{"CHECK"}, {concat("ON ", node)}}, {}};
  for (const analysis::FilterCheck& check : checks) {
    if (check.obstacles.empty()) {
      table.rows.push_back(
          {check.plugin, check.applies ? Text("ok", Style::Good) : Text("nothing to check", Style::Dim)});
    }
    for (const std::string& obstacle : check.obstacles) {
      table.rows.push_back({check.plugin, Text("FAILS", Style::Bad) + " " + obstacle});
    }
  }
  page.table(table);
}

void printMatrix(Page& page, const analysis::RejectionMatrix& matrix) {
  page.gap();
  if (matrix.plugins.empty()) {
    page.paragraph(matrix.rows.empty() ? "No node is checked: the pod does not get as far as Filter."
                                       : "Every node passes every check.");
    return;
  }
  Table table{{{"NODE"}}, {}};
  std::vector<std::string> legend;
  for (const Symbol plugin : matrix.plugins) {
    table.columns.push_back({initialsOf(plugin)});
    legend.push_back(concat(initialsOf(plugin), '=', plugin));
  }
  for (const analysis::RejectionMatrix::Row& node : matrix.rows) {
    std::vector<Text>& row = table.rows.emplace_back(1, node.node);
    for (const bool rejected : node.rejectedBy) row.push_back(rejected ? Text("x", Style::Bad) : Text(".", Style::Dim));
  }
  page.table(table);
  page.paragraph(concat("x is a rejection: ", join(legend, ", "), '.'));
}

}  // namespace ksched::render
