#include "framework/filter.h"

namespace ksched {
namespace {

class FailingFilter final : public FilterOf<FailingFilter> {
 public:
  explicit FailingFilter(std::string error) : error_(std::move(error)) {}

  Verdict check(NodeId /*node*/, const Load& /*load*/) const override { return {Code::Error}; }
  std::vector<std::string> reasons(Verdict /*verdict*/) const override { return {error_}; }

 private:
  std::string error_;
};

}  // namespace

std::unique_ptr<Filter> failingFilter(std::string error) { return std::make_unique<FailingFilter>(std::move(error)); }

}  // namespace ksched
