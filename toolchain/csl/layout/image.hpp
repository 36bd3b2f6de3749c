#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "toolchain/csl/layout/plan.hpp"
#include "toolchain/csl/program/compilation.hpp"

namespace wse::csl {

/// One of the layout's programs, compiled.
struct TileProgram {
  std::shared_ptr<const Executable> executable;
  std::shared_ptr<const Memory> memory;
  std::shared_ptr<const PeInterface> interface;
  /// Its queues, its streams and its notices, but no route.
  FabricSetup fabric;
  std::map<Color, TileSetup::Routing> routes;
  /// The colors whose teardown it deals with.
  ColorSet torn_down;
  /// The colors on which it needs even the control wavelets that name no task.
  ColorSet taking_taskless;
  std::map<int, Color> colors_from_host;
  std::map<int, Color> colors_to_host;
  /// Where the tables of `TileSetup` lie, if the program uses them.
  std::optional<Address> position;
  std::optional<Address> route_table;
};

ScalarType scalar_type_of(const Type* type);

/// Gives each PE its program and its routes. All but the messages of the compilation are filled in.
Compilation place_programs(const LayoutPlan& plan, const std::vector<TileProgram>& programs,
                           const Chip& chip);

}  // namespace wse::csl
