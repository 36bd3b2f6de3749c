#pragma once

#include "models/engines/fast/timing/block.hpp"
#include "models/fabric/fabric_state.hpp"

/// The work of routers that the planes leave to be done tile by tile: it comes only with control
/// tokens, and with payloads that pass a switch.
namespace wse::fast {

/// Sets the planes to a color's current route, and to what its front wavelet needs.
void connect(Site site, ColorRoute& color_route);

/// Before a cycle's step.
void receive_token(Site site, const TokenInbox::Message& message, Cycle now);
/// Two stages of fetching for that.
void prefetch_routes(const Tile& tile);
void prefetch_stream_switch(Site site, BufferId buffer);
/// After each of its rounds, for a tile in which a buffer with control tokens may have moved.
void follow_tokens(Site site, Cycle now);
/// After a round and before the control tokens, for the tiles whose values are eager.
void pass_stream_switches(Block& block);

/// Empties the plane counters into the tiles' counts, and into the stream switches' debts where
/// values are deferred. Each admission counts `times` over.
void count_admissions(Block& block, int times);

/// Of a tile's color routes, once their admissions have been counted. It lacks the links' turns.
RouterState state_of_color_routes(Site site);
/// The opposite, for a tile that has not been stepped and whose buffers have been restored.
void restore_color_routes(Site site, const RouterState& state);

}  // namespace wse::fast
