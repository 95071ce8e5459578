#include "evidence/evidence.h"

#include "base/text.h"

namespace ksched {
namespace {

class PlainCause final : public Cause {
 public:
  PlainCause(Topic topic, Symbol text) : Cause(topic), text_(text) {}

  std::string label(Obstacles /*obstacles*/) const override { return text_.str(); }

 private:
  Symbol text_;
};

}  // namespace

std::string Stopped::nodes(std::string_view one, std::string_view many) const {
  return concat(who, ' ', obstacles.size() == 1 ? one : many);
}

std::string Cause::stops(const Stopped& stopped) const {
  const Obstacle& first = stopped.obstacles.front();
  if (!first.node) return onNode(first);
  return concat(stopped.nodes("is", "are"), " ruled out by ", plugin, " (",
                stopped.obstacles.size() == 1 ? onNode(first) : label(stopped.obstacles), ')');
}

void Evidence::fact(std::string_view text, Topic topic) {
  const Symbol words(text);
  add<PlainCause>({words}, {}, topic, words);
}

void Evidence::add(const Cause& cause, Obstacle obstacle) {
  ++reports_;
  for (auto earlier = obstacles_.rbegin(); earlier != obstacles_.rend() && earlier->node == node_; ++earlier) {
    if (earlier->cause == &cause) return;
  }
  obstacle.node = node_;
  obstacle.cause = &cause;
  obstacles_.push_back(obstacle);
}

}  // namespace ksched
