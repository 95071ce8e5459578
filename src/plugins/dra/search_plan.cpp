#include "plugins/dra/search_plan.h"

#include <algorithm>

#include "base/text.h"

namespace ksched::plugins::dra {
namespace {

bool covers(const api::DeviceConstraint& constraint, const Option& option) {
  return constraint.requests.empty() ||
         std::any_of(constraint.requests.begin(), constraint.requests.end(),
                     [&](Symbol name) { return name == option.request->name || name == option.name; });
}

void compileSelectors(const Cluster& cluster, Option& option) {
  std::vector<api::DeviceSelector> selectors =
      cluster.find<api::DeviceClass>(option.demand->deviceClassName)->spec.selectors;
  option.classSelectors = selectors.size();
  selectors.insert(selectors.end(), option.demand->selectors.begin(), option.demand->selectors.end());
  option.selectors = cluster.index<DeviceCatalog>().compile(selectors);
}

}  // namespace

std::string Option::subject() const {
  return concat("claim ", toString(claim->key()), ", request ", request->exactly ? request->name : demand->name);
}

Plan::Plan(const Cluster& cluster, Claims unallocated) : claims(std::move(unallocated)) {
  for (std::size_t index = 0; index < claims.size(); ++index) {
    const api::DeviceClaim& wanted = *claims[index]->spec.devices;
    for (const api::DeviceRequest& request : wanted.requests) {
      Request& options = requests.emplace_back();
      for (const api::DeviceDemand& demand : demandsOf(request)) {
        Option option{claims[index], index, &request, &demand, Symbol(demandName(request, demand)), optionCount++};
        compileSelectors(cluster, option);
        for (const api::DeviceConstraint& constraint : wanted.constraints) {
          if (covers(constraint, option)) option.constraints.push_back(&constraint);
        }
        options.push_back(std::move(option));
      }
    }
  }
}

}  // namespace ksched::plugins::dra
