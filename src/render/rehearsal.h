#pragma once

#include <string>
#include <vector>

#include "analysis/rehearsal/aftermath.h"
#include "doc/writer.h"
#include "page/page.h"

namespace ksched::render {

// What `rehearse` has played.
struct Rehearsal {
  std::string key;  // "zone"
  bool drains = false;
  std::size_t domains = 0;  // some may not have been reached
  std::vector<analysis::Aftermath> items;
};

std::string headlineOf(const Rehearsal& rehearsal);
// "Deployment shop/ledger (2): its spread; ...": at most `limit` workloads.
std::string strandedIn(const analysis::Aftermath& aftermath, std::size_t limit);

// Without `wide`, its length does not grow with the cluster.
void printRehearsal(Page& page, const Rehearsal& rehearsal, bool wide);
// Members of an open object.
void writeRehearsal(doc::Writer& out, const Rehearsal& rehearsal);

}  // namespace ksched::render
