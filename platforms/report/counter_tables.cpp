#include "platforms/report/counter_tables.hpp"

#include <fmt/format.h>

#include <ostream>

#include "platforms/host/csv.hpp"

namespace wse {
namespace {

void write_cycle_columns(std::ostream& csv) {
  csv << "busy_cycles";
  for (const Stall cause : all_stall_causes) {
    csv << ",stalled_" << name_of(cause);
  }
}

/// A row is put together before it is written, since a stream takes long over each number.
void append_cell(std::string& row, std::int64_t number) {
  const fmt::format_int digits(number);
  row += ',';
  row.append(digits.data(), digits.size());
}

void append_cycles(std::string& row, Cycles busy, const PerStall<Cycles>& stalled) {
  append_cell(row, busy);
  for (const Cycles cycles : stalled) {
    append_cell(row, cycles);
  }
}

}  // namespace

void write_pe_counters(const Outcome& outcome, std::ostream& csv) {
  csv << "x,y,";
  write_cycle_columns(csv);
  for (const EventCounter& counter : event_counters) {
    csv << ',' << counter.name;
  }
  csv << '\n';

  for (std::size_t index = 0; index < outcome.tiles.size(); ++index) {
    const Coord at = outcome.tiles.area().coord_of(index);
    const Counters& counters = outcome.tiles[index].counters;
    std::string row = fmt::format("{},{}", at.x, at.y);
    append_cycles(row, counters.busy, counters.stalled);
    for (const EventCounter& counter : event_counters) {
      append_cell(row, counters.*counter.field);
    }
    csv << row << '\n';
  }
}

void write_link_counters(const Topology& topology, const Outcome& outcome, std::ostream& csv) {
  const Area area = outcome.tiles.area();
  csv << "x,y,direction,wavelets\n";
  for (std::size_t index = 0; index < area.size(); ++index) {
    const Coord at = area.coord_of(index);
    for (const Port port : topology.linked_sides(at)) {
      csv << fmt::format("{},{},{},{}\n", at.x, at.y, name_of(port),
                         outcome.tiles[index].forwarded[port]);
    }
  }
}

void write_line_profile(std::span<const ProfiledLine> lines, std::ostream& csv) {
  csv << "role,file,line,cycles,";
  write_cycle_columns(csv);
  csv << ",source\n";
  for (const ProfiledLine& line : lines) {
    const auto& [busy, stalled] = line.cycles;
    std::string row =
        fmt::format("{},{},{},{}", line.role, csv_text(line.file), line.line, line.cycles.total());
    append_cycles(row, busy, stalled);
    csv << row << ',' << csv_text(line.text) << '\n';
  }
}

}  // namespace wse
