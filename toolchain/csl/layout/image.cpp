#include "toolchain/csl/layout/image.hpp"

#include <algorithm>
#include <span>

#include "models/image/rules.hpp"
#include "models/image/sharing.hpp"
#include "toolchain/csl/layout/routing.hpp"

namespace wse::csl {
namespace {

using Routes = std::map<Color, TileSetup::Routing>;

ExportedName describe_export(const LayoutPlan::Name& name) {
  ExportedName described{name.name, to_string(name.type), name.type->is(Type::Kind::function),
                         name.is_mutable, scalar_type_of(name.type)};
  for (std::size_t i = 0; described.is_function && i < name.type->fields.size(); ++i) {
    const Type* type = name.type->fields[i].type;
    described.parameters.push_back(
        {i < name.parameter_names.size() ? name.parameter_names[i] : "",
         type->is(Type::Kind::pointer) ? ScalarType{} : scalar_type_of(type)});
  }
  return described;
}

/// The image holds only the rectangle, so what is routed out of it is dropped, unless it wraps
/// round.
ColorRouting within_rectangle(ColorRouting routing, const Topology& topology, Coord at) {
  for (Route& route : routing.positions) {
    for (const Port port : compass_ports) {
      if (!topology.beyond(at, port)) {
        route.outputs.erase(port);
      }
    }
  }
  return routing;
}

FabricSetup fabric_of(const Image& image, Coord at, const TileProgram& program,
                      const Routes& routes) {
  FabricSetup fabric = program.fabric;
  for (const auto& [color, config] : routes) {
    ColorRouting& routing = fabric.routing[color] =
        within_rectangle(config.routing, image.topology(), at);
    if (routing.teardown == Teardown::ignored && program.torn_down.contains(color)) {
      routing.teardown = Teardown::obeyed;
    }
    if (routing.position_count > 0) {
      check_routing(image, color, routing, config.location.where());
    }
    if (routing.filter.kind != Filter::Kind::none) {
      check_filters(image, at, fabric, config.location.where());
    }
  }
  for (const Color color : program.taking_taskless) {
    fabric.routing[color].delivers_taskless = true;
  }
  return fabric;
}

std::shared_ptr<const Memory> memory_of(const TileProgram& program, Coord position,
                                        const Routes& routes) {
  if (!program.position && !program.route_table) {
    return program.memory;
  }
  auto memory = std::make_shared<Memory>(*program.memory);
  if (program.position) {
    memory->store(*program.position, 2, position.x);
    memory->store(*program.position + 2, 2, position.y);
  }
  for (auto route = routes.begin(); program.route_table && route != routes.end(); ++route) {
    const auto& [routing, changes, location] = route->second;
    std::array<std::uint16_t, TileSetup::route_table_columns> row{};
    std::ranges::copy(changes, row.begin());
    row[changes.size()] = number(routing.pop);
    row[changes.size() + 1] = routing.ring ? 1 : 0;
    memory->write(*program.route_table + number(route->first) * sizeof(row),
                  std::as_bytes(std::span(row)));
  }
  return memory;
}

}  // namespace

ScalarType scalar_type_of(const Type* type) {
  using enum ScalarType::Kind;
  type = type->is_data_pointer() ? type->element : type;
  type = type->is(Type::Kind::array) ? type->element : type;
  if (type->is(Type::Kind::integer) || type->is(Type::Kind::enumeration)) {
    return {type->is_signed ? signed_integer : unsigned_integer, type->size};
  }
  if (type->is(Type::Kind::boolean) || type->is(Type::Kind::real)) {
    return {type->is_real() ? real : boolean, type->size};
  }
  return {other, type->size};
}

Compilation place_programs(const LayoutPlan& plan, const std::vector<TileProgram>& programs,
                           const Chip& chip) {
  const Area& area = plan.tiles.area();
  Compilation compilation{Image(chip, area), Grid<std::shared_ptr<const PeInterface>>(area)};
  Image& image = compilation.image;
  SetupPool setups;
  const TileProgram nothing;
  Region(area).for_each([&](Coord position) {
    const LayoutPlan::Tile& tile = plan.tiles[position];
    const TileProgram& program = tile.program ? programs[*tile.program] : nothing;
    Routes routes = tile.routes;
    for (const auto& [color, config] : program.routes) {
      add_routing(routes, color, config);
    }
    const Coord at = mirrored(position, area.height);
    image.tiles[at] = {program.executable, memory_of(program, position, routes),
                       setups.intern(fabric_of(image, at, program, routes))};
    compilation.interfaces[at] = program.interface;
  });
  for (const TileProgram& program : programs) {
    compilation.colors_from_host.insert(program.colors_from_host.begin(),
                                        program.colors_from_host.end());
    compilation.colors_to_host.insert(program.colors_to_host.begin(), program.colors_to_host.end());
  }
  for (const LayoutPlan::Name& name : plan.names) {
    compilation.exports.push_back(describe_export(name));
  }
  return compilation;
}

}  // namespace wse::csl
