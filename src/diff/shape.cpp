#include "diff/shape.h"

#include <algorithm>

#include "base/text.h"
#include "outcome/pod_outcome.h"
#include "outcome/vpod_outcome.h"

namespace ksched::diff {
namespace {

constexpr unsigned viewBit(View view) { return 1U << static_cast<unsigned>(view); }
constexpr unsigned kDiagnosis = viewBit(View::Diagnosis);
constexpr unsigned kPlugins = viewBit(View::Plugins);

// Every view that has `shape`, or anything in it, has what holds it.
Shape holding(std::string_view name, Form form, std::vector<Shape> children) {
  Shape shape{.name = name, .form = form, .children = std::move(children)};
  for (const Shape& child : shape.children) shape.views |= child.views;
  return shape;
}

Shape leaf(std::string_view name, Form form) { return {.name = name, .form = form, .views = viewBit(View::Outcome)}; }
Shape text(std::string_view name) { return leaf(name, Form::Text); }
Shape message(std::string_view name) { return leaf(name, Form::Message); }
Shape number(std::string_view name) { return leaf(name, Form::Number); }
Shape boolean(std::string_view name) { return leaf(name, Form::Bool); }
Shape ignored(std::string_view name) { return {.name = name, .form = Form::Ignored}; }
Shape textSet(std::string_view name) { return holding(name, Form::Set, {text("*")}); }
Shape textList(std::string_view name) { return holding(name, Form::List, {text("*")}); }
Shape record(std::string_view name, std::vector<Shape> fields) {
  return holding(name, Form::Record, std::move(fields));
}

template <class Enum>
Shape choice(std::string_view name) {
  Shape shape = text(name);
  for (const std::string_view spelling : namesOf(Enum{})) shape.choices.emplace_back(spelling);
  return shape;
}

Shape comparedBy(unsigned views, Shape shape) {
  if (shape.form == Form::Ignored) return shape;
  shape.views |= views;
  for (Shape& child : shape.children) child = comparedBy(views, std::move(child));
  return shape;
}

Shape detailed(Shape shape) {
  shape.needsDetail = true;
  return shape;
}

Shape diagnosisShape() {
  const Shape status =
      record("*", {choice<Code>("code"), comparedBy(kPlugins, text("failedPlugin")), textSet("reasons")});
  return record("diagnosis", {
                                 comparedBy(kPlugins, textSet("unschedulablePlugins")),
                                 message("preEnqueueMsg"),
                                 message("preFilterMsg"),
                                 message("postFilterMsg"),
                                 detailed(holding("nodeToStatus", Form::WholeMap, {status})),
                             });
}

Shape podShape() {
  const Shape score = record("*", {number("total"), holding("plugins", Form::Map, {number("*")})});
  const Shape decision = record(
      "*", {text("verdict"), textList("clusterEvents"), message("reason"), holding("plugins", Form::Map, {text("*")})});
  return record("*", {
                         comparedBy(kDiagnosis | kPlugins, choice<outcome::Result>("result")),
                         boolean("partial"),
                         text("node"),
                         textSet("bestNodes"),
                         detailed(textSet("feasibleNodes")),
                         detailed(holding("scores", Form::Map, {score})),
                         comparedBy(kDiagnosis, message("message")),
                         message("firstMessage"),
                         comparedBy(kDiagnosis, diagnosisShape()),
                         comparedBy(kPlugins, detailed(holding("rejections", Form::WholeMap, {textList("*")}))),
                         record("preemption", {text("nominatedNode"), textSet("victims")}),
                         ignored("fixes"),
                         text("queue"),
                         number("attempts"),
                         number("scheduledAt"),
                         holding("requeuedBy", Form::List, {number("*")}),
                         number("flushes"),
                         boolean("stuck"),
                         record("missedWakeup", {number("event"), number("fitsSince"), number("waited"), text("node"),
                                                 ignored("releasesWithoutFault")}),
                         holding("decisions", Form::Map, {decision}),
                     });
}

Shape podGroupShape() {
  const Shape condition = record("*", {text("status"), text("reason"), message("message")});
  return record(
      "*", {
               text("api"),
               boolean("podGroupObject"),
               boolean("partial"),
               number("minMember"),
               number("placed"),
               record("settings", {text("mode"), text("matchPolicy"), number("totalNumber"), number("waitingSeconds"),
                                   textSet("groups")}),
               record("status", {text("phase"), text("occupiedBy"), number("scheduled"), number("running"),
                                 number("succeeded"), number("failed"), holding("conditions", Form::Map, {condition})}),
               ignored("fixes"),
           });
}

Shape vpodStepShape(std::string_view name) {
  const std::vector<Shape> failure = {text("failedPlugin"), text("reason")};
  const Shape score = record("*", {text("total"), holding("plugins", Form::Map, {text("*")})});
  return detailed(record(name, {
                                   choice<outcome::VPodAction>("action"),
                                   holding("rejections", Form::WholeMap, {record("*", failure)}),
                                   textSet("feasiblePods"),
                                   textSet("bestPods"),
                                   holding("scores", Form::Map, {score}),
                                   record("scoreError", failure),
                               }));
}

Shape vpodShape() {
  return record("*", {
                         choice<outcome::VPodResult>("result"),
                         holding("placements", Form::WholeMap, {number("*")}),
                         number("pending"),
                         message("message"),
                         vpodStepShape("firstStep"),
                         vpodStepShape("failedStep"),
                         ignored("fixes"),
                     });
}

const doc::Tree* operandOf(const doc::Tree& value, std::string_view name) {
  return value.isObject() && value.size() == 1 ? value.find(name) : nullptr;
}

}  // namespace

const Shape& outcomeShape() {
  static const Shape shape =
      record("", {
                     ignored("apiVersion"),
                     ignored("kind"),
                     ignored("basis"),
                     ignored("warnings"),
                     holding("pods", Form::Entries, {podShape()}),
                     comparedBy(viewBit(View::PodGroup), holding("podGroups", Form::Entries, {podGroupShape()})),
                     comparedBy(viewBit(View::VPod), holding("vpods", Form::Entries, {vpodShape()})),
                     comparedBy(viewBit(View::VPod), record("vpodScheduler", {number("wantedReplicas")})),
                 });
  return shape;
}

const Shape* Shape::member(std::string_view key) const {
  if (isMap()) return &children.front();
  const auto found =
      std::find_if(children.begin(), children.end(), [&](const Shape& child) { return child.name == key; });
  return found != children.end() ? &*found : nullptr;
}

const doc::Tree* oneOfIn(const doc::Tree& value) { return operandOf(value, "$oneOf"); }
const doc::Tree* betweenIn(const doc::Tree& value) { return operandOf(value, "$between"); }

bool isEmpty(const doc::Tree& value) {
  switch (value.type()) {
    case doc::Type::Bool:
      return value.asBool() == false;
    case doc::Type::Number:
      return value.asDouble() == 0.0;
    case doc::Type::Object:
      return betweenIn(value) == nullptr && std::all_of(value.begin(), value.end(), isEmpty);
    default:
      return value.text().empty() && value.empty();
  }
}

doc::Tree projected(const doc::Tree& value, const Shape& shape, View view) {
  if (!shape.hasMembers() || !value.isObject() || oneOfIn(value) != nullptr) return value;
  doc::Tree kept = doc::Tree::object();
  for (const doc::Tree& member : value) {
    const Shape* inner = shape.member(member.key());
    if (inner != nullptr && inner->in(view)) kept.add(member.key(), projected(member, *inner, view));
  }
  return kept;
}

}  // namespace ksched::diff
