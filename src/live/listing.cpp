#include "live/listing.h"

#include <optional>
#include <utility>

#include "base/text.h"
#include "doc/reader.h"
#include "live/background.h"
#include "live/proxy.h"
#include "load/load.h"

namespace ksched::live {
namespace {

// Each page is a round trip that the next must wait for, so pages are ten times as large as kubectl's own.
constexpr int kPageSize = 5000;
constexpr int kUnpaged = 0;

std::string continueToken(std::string_view page, const std::string& source) {
  // A gateway's login page, for one, must not count as an empty list.
  if (!page.starts_with('{') || page.find("\"items\"") == std::string_view::npos) {
    throw InputError(concat("the answer to ", source, " is not that of an API server"));
  }
  try {
    doc::Reader in;
    in.open(page, {Symbol(source), 1});
    return in.seek("metadata") && in.seek("continue") && !in.isNull() ? std::string(in.string()) : "";
  } catch (const doc::ValueError& error) {
    throw error.about("");
  }
}

// Decodes each page while the next is on its way. Returns the reply that ended the list.
Reply fetchPages(const Proxy& proxy, const std::string& path, int pageSize, Listing& listing) {
  const std::string source = concat("GET ", path);
  const std::string query =
      concat(path, "?limit=", pageSize,
             listing.fieldSelector.empty() ? "" : "&fieldSelector=", percentEncoded(listing.fieldSelector));
  Reply reply = proxy.get(query);
  while (reply.succeeded()) {
    const std::string token = continueToken(reply.body, source);
    std::optional<Background<Reply>> next;
    if (!token.empty()) next.emplace([&] { return proxy.get(concat(query, "&continue=", percentEncoded(token))); });
    listing.pages.push_back(load::loadText(reply.body, source));
    if (!next) return {.status = Status::Ok};
    reply = next->get();
  }
  listing.brokeOff = !listing.pages.empty();
  listing.pages.clear();
  return reply;
}

// A page token lasts until etcd compacts. As client-go's tools/pager does, we then ask for all at once, which needs
// none.
Reply fetchList(const Proxy& proxy, const std::string& path, Listing& listing) {
  Reply reply = fetchPages(proxy, path, kPageSize, listing);
  if (reply.status != Status::Expired) return reply;
  listing.brokeOff = false;
  return fetchPages(proxy, path, kUnpaged, listing);
}

}  // namespace

void fetch(const Server& server, Listing& listing, Symbol fallbackNamespace) {
  const api::Kind& kind = *listing.kind;
  for (const std::string& root : server.rootsOf(kind)) {
    Reply ending = fetchList(server.proxy(), concat(root, '/', kind.resource), listing);
    // RBAC also forbids what does not exist, and a gateway may hide what does.
    const bool mayBeAbsent = ending.status == Status::NotFound || ending.status == Status::Forbidden;
    if (mayBeAbsent && server.lacks(root, kind)) continue;
    listing.ending = std::move(ending);
    if (listing.forbidden() && kind.namespaced) {
      const std::string path =
          concat(root, "/namespaces/", percentEncoded(fallbackNamespace.text()), '/', kind.resource);
      Reply own = fetchList(server.proxy(), path, listing);
      listing.hasOneNamespace = own.succeeded();
      if (!own.succeeded() && own.status != Status::Forbidden) listing.ending = std::move(own);
    }
    return;
  }
}

}  // namespace ksched::live
