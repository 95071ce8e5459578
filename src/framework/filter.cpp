#include "framework/filter.h"

namespace ksched {
namespace {

class FailingFilter final : public FilterOf<FailingFilter> {
 public:
  FailingFilter(std::string reason, Code code) : reason_(std::move(reason)), code_(code) {}

  Verdict check(NodeId /*node*/, const Occupancy& /*occupancy*/) const override { return {code_}; }
  std::vector<std::string> reasons(Verdict /*verdict*/) const override { return {reason_}; }

 private:
  std::string reason_;
  Code code_;
};

}  // namespace

std::unique_ptr<Filter> failingFilter(std::string reason, Code code) {
  return std::make_unique<FailingFilter>(std::move(reason), code);
}

}  // namespace ksched
