#include "platforms/library/controller.hpp"

#include <algorithm>
#include <utility>

#include "models/wafer/explain.hpp"

namespace wse {
namespace {

static_assert(number(FaultKind::unbound_queue) + 1 == WSESIM_CAUSE_UNBOUND_QUEUE);
static_assert(number(FaultKind::division_by_zero) + 1 == WSESIM_CAUSE_DIVISION_BY_ZERO);

sc_core::sc_time period_of(const Chip& chip, const wsesim::WaferOptions& options) {
  const sc_core::sc_time period = options.clock_period != sc_core::SC_ZERO_TIME
                                      ? options.clock_period
                                      : sc_core::sc_time(1.0 / chip.clock_mhz, sc_core::SC_US);
  if (period == sc_core::SC_ZERO_TIME) {
    throw Refusal("the wafer's clock period is shorter than SystemC's time resolution");
  }
  return period;
}

/// The status, and the interrupt that tells of it.
std::pair<Word, Word> signs_of(Ending ending) {
  switch (ending) {
    case Ending::finished:
      return {WSESIM_STATUS_DONE, WSESIM_INTERRUPT_DONE};
    case Ending::fault:
      return {WSESIM_STATUS_FAULT, WSESIM_INTERRUPT_FAULT};
    case Ending::deadlock:
      return {WSESIM_STATUS_DEADLOCK, WSESIM_INTERRUPT_DEADLOCK};
    default:
      return {WSESIM_STATUS_STOPPED, WSESIM_INTERRUPT_STOPPED};
  }
}

std::string explanation(const Image& image, const Outcome& outcome) {
  std::string text;
  for (const std::string& line : explain(image, outcome)) {
    text += (text.empty() ? "" : "\n") + line;
  }
  return text;
}

/// A register's 0 stands for no bound.
Cycles bound_from(std::uint64_t value) {
  constexpr std::uint64_t none = number(end_of_time);
  return static_cast<Cycles>(value == 0 ? none : std::min(value, none));
}

}  // namespace

Controller::Controller(wsesim::Wafer& wafer, WaferEngine& engine,
                       std::shared_ptr<const Image> program, const wsesim::WaferOptions& options,
                       std::function<void()> on_remap)
    : wafer_(wafer),
      program_(std::move(program)),
      preload_(options.preload),
      on_remap_(std::move(on_remap)),
      contents_(program_),
      sequencer_(
          "sequencer", engine, period_of(program_->chip, options),
          [this](const Image& image, Outcome outcome) { on_end(image, std::move(outcome)); }),
      pins_("pins", wafer.interrupt, wafer.reset, [this] { reset(); }) {
  if (preload_) {
    contents_.load(program_);
  }
}

void Controller::require_rest() {
  sequencer_.synchronize();
  if (!is_at_rest()) {
    throw Refusal(sequencer_.is_running() ? "the wafer is running" : "the wafer is held in reset");
  }
}

void Controller::start() {
  require_rest();
  on_remap_();
  sequencer_.start(std::make_shared<Image>(contents_.to_image()),
                   {Cycle{bound_from(state_.cycle_limit)}, bound_from(state_.watchdog)});
}

void Controller::reset() {
  on_remap_();
  sequencer_.abandon();
  contents_ = Contents(program_);
  if (preload_) {
    contents_.load(program_);
  }
  state_ = {};
  pins_.set_interrupt(false);
}

Cycles Controller::cycles() const {
  if (sequencer_.is_running()) {
    return number(sequencer_.current_cycle().value_or(Cycle{0}));
  }
  return contents_.last_run() ? contents_.last_run()->cycles : 0;
}

void Controller::on_end(const Image& image, Outcome outcome) {
  const auto [status, interrupt] = signs_of(outcome.ending);
  const bool has_failed = status == WSESIM_STATUS_FAULT || status == WSESIM_STATUS_DEADLOCK;
  const std::string why = has_failed ? explanation(image, outcome) : "";
  state_.status = status;
  record_earliest_fault(outcome);
  contents_.take(std::move(outcome));
  set_interrupts(state_.pending | interrupt, state_.enabled);
  ended_.notify(sc_core::SC_ZERO_TIME);
  if (has_failed) {
    warn(status == WSESIM_STATUS_FAULT ? "/wsesim/fault" : "/wsesim/deadlock", why);
  }
}

void Controller::record_earliest_fault(const Outcome& outcome) {
  const std::optional<std::size_t> pe = earliest_fault(outcome);
  const CoreStatus core = pe ? outcome.tiles[*pe].core : CoreStatus{};
  state_.fault_pe = pe.value_or(0);
  state_.fault_kind = pe ? number(core.fault.kind) + 1 : WSESIM_CAUSE_NONE;
  state_.fault_pc = core.pc;
  state_.fault_detail = core.fault.detail;
}

void Controller::set_interrupts(Word pending, Word enabled) {
  state_.pending = pending;
  state_.enabled = enabled;
  pins_.set_interrupt((pending & enabled) != 0);
}

void Controller::warn(const char* type, const std::string& message) const {
  SC_REPORT_WARNING(type, (std::string(wafer_.name()) + ": " + message).c_str());
}

std::optional<Word> Controller::read(std::uint64_t address) const {
  const Area& area = contents_.area();
  const std::pair<std::uint64_t, Word> registers[] = {
      {WSESIM_IDENTITY, WSESIM_IDENTITY_WAFER},
      {WSESIM_MAP_REVISION, WSESIM_MAP_REVISION_CURRENT},
      {WSESIM_ORIGIN_X, area.x},
      {WSESIM_ORIGIN_Y, area.y},
      {WSESIM_WIDTH, area.width},
      {WSESIM_HEIGHT, area.height},
      {WSESIM_MEMORY_BYTES, contents_.chip().memory_bytes},
      {WSESIM_COLORS, contents_.chip().colors},
      {WSESIM_COMMAND, 0},
      {WSESIM_STATUS, status()},
      {WSESIM_INTERRUPT_PENDING, state_.pending},
      {WSESIM_INTERRUPT_ENABLE, state_.enabled},
      {WSESIM_CYCLES_64, half_of(cycles(), address)},
      {WSESIM_CYCLES_64 + word_bytes, half_of(cycles(), address)},
      {WSESIM_CYCLE_LIMIT_64, half_of(state_.cycle_limit, address)},
      {WSESIM_CYCLE_LIMIT_64 + word_bytes, half_of(state_.cycle_limit, address)},
      {WSESIM_WATCHDOG, state_.watchdog},
      {WSESIM_WINDOW_PE, state_.window_pe},
      {WSESIM_FAULT_PE, state_.fault_pe},
      {WSESIM_FAULT_CAUSE, state_.fault_kind},
      {WSESIM_FAULT_PC, state_.fault_pc},
      {WSESIM_FAULT_DETAIL, state_.fault_detail},
  };
  return register_at(registers, address);
}

Response Controller::write(std::uint64_t address, Word value) {
  if (pins_.is_in_reset()) {
    return tlm::TLM_GENERIC_ERROR_RESPONSE;
  }
  switch (address) {
    case WSESIM_COMMAND:
      return ok_if(command(value));
    case WSESIM_INTERRUPT_PENDING:
      set_interrupts(state_.pending & ~value, state_.enabled);
      return tlm::TLM_OK_RESPONSE;
    case WSESIM_INTERRUPT_ENABLE:
      set_interrupts(state_.pending, value & WSESIM_INTERRUPT_ALL);
      return tlm::TLM_OK_RESPONSE;
    case WSESIM_CYCLE_LIMIT_64:
    case WSESIM_CYCLE_LIMIT_64 + word_bytes:
      if (is_at_rest()) {
        set_half(state_.cycle_limit, address, value);
      }
      return ok_if(is_at_rest());
    case WSESIM_WATCHDOG:
      if (is_at_rest()) {
        state_.watchdog = value;
      }
      return ok_if(is_at_rest());
    case WSESIM_WINDOW_PE:
      if (value >= contents_.area().size()) {
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
      }
      on_remap_();
      state_.window_pe = value;
      return tlm::TLM_OK_RESPONSE;
    default:
      return tlm::TLM_COMMAND_ERROR_RESPONSE;
  }
}

bool Controller::command(Word value) {
  switch (value) {
    case WSESIM_COMMAND_START:
      try {
        start();
      } catch (const Refusal& refusal) {
        warn("/wsesim/start", std::string("cannot start: ") + refusal.what());
        return false;
      }
      return true;
    case WSESIM_COMMAND_STOP:
      sequencer_.stop();
      return true;
    case WSESIM_COMMAND_RESET:
      reset();
      return true;
    default:
      return false;
  }
}

}  // namespace wse
