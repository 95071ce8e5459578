#include "analysis/verify/scale_up_events.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace ksched::analysis {

namespace {

std::vector<std::string_view> wordsOf(std::string_view text) {
  std::vector<std::string_view> words = split(text, " ");
  for (std::string_view& word : words) word = trimmed(word, ",;");
  std::ranges::sort(words);
  return words;
}

}  // namespace

bool isVerdictOf(const api::Event& event, std::string_view autoscaler) {
  if (autoscaler == "karpenter")
    return event.source == "karpenter" && (event.reason == "Nominated" || event.reason == "FailedScheduling");
  return event.reason == "TriggeredScaleUp" || event.reason == "NotTriggerScaleUp";
}

bool resultAgrees(const api::Event& event, const outcome::ScaleUp& ours) {
  return isVerdictOf(event, ours.by) &&
         (event.reason == "Nominated" || event.reason == "TriggeredScaleUp") == ours.bringsNode();
}

bool eventAgrees(const api::Event& event, const outcome::ScaleUp& ours) {
  return resultAgrees(event, ours) && (ours.bringsNode() || wordsOf(event.message) == wordsOf(ours.message));
}

}  // namespace ksched::analysis
