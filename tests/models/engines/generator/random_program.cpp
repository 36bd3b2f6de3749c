#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "models/fabric/wavelet.hpp"
#include "tests/models/engines/generator/listing.hpp"

namespace wse::test {
namespace {

using std::to_string;
using Stream = Listing::Stream;
using Shape = Listing::Shape;

/// The first that does not belong to a queue.
constexpr int fifo_task = max_queues;

Stream receiving(int queue, int length) {
  return {".receive", fmt::format("in{}, length={}", queue, length)};
}

Stream sending(const Errand& errand, int length) {
  return {".send",
          fmt::format("out{}, length={}, index={}{}", errand.output, length,
                      errand.index.value_or(0), errand.advances_switch ? ", advance" : "")};
}

/// An instruction that moves `length` of an errand's wavelets.
Shape shape_of(const Errand& errand, int length) {
  Shape shape{length};
  if (errand.kind != Errand::Kind::receive) {
    shape.result = sending(errand, length);
    shape.result_bytes = errand.index ? std::optional(2) : std::nullopt;
  }
  if (errand.kind != Errand::Kind::send) {
    shape.sources.push_back(receiving(errand.input, length));
  }
  if (errand.second_input) {
    shape.sources.push_back(receiving(*errand.second_input, length));
  }
  return shape;
}

/// Data tasks are blocked except while the program waits for one, so it runs its errands in order
/// even when it is made of tasks.
class Programmer {
 public:
  explicit Programmer(Draw& draw) : draw_(draw), out_(draw), work_(draw.pick({0, 1, 2, 4})) {}

  std::string write(const TilePlan& tile, int rounds) {
    std::string sockets;
    for (int queue = 0; queue < max_queues; ++queue) {
      if (tile.fabric.input_queue_colors[queue]) {
        sockets += fmt::format(".input in{0}, queue={0}\n", queue);
        if (draw_.has(Feature::tasks) || draw_.has(Feature::control_tasks) ||
            draw_.has(Feature::long_control)) {
          out_.emit("block", {to_string(queue)});
        }
      }
      if (tile.fabric.output_queue_colors[queue]) {
        sockets += fmt::format(".output out{0}, queue={0}\n", queue);
      }
    }
    if (draw_.maybe(Feature::microthreads, 50)) {
      // A main thread that polls a FIFO must not starve the microthread at its other end.
      out_.emit("priority", {draw_.has(Feature::fifos) ? "MEDIUM" : any_priority()});
    }

    const auto is_plain_receive = [](const Errand& errand) {
      return errand.kind == Errand::Kind::receive && !errand.is_counted && !errand.second_input;
    };
    if (!tile.errands.empty() && std::ranges::all_of(tile.errands, is_plain_receive) &&
        !tile.is_endless && draw_.maybe(Feature::tasks, 70)) {
      serve_as_they_come(tile, rounds);
    } else {
      run_rounds(tile, rounds);
    }
    for (int index = 0; index < 8; ++index) {
      out_.emit_line(fmt::format("st r{0}, results[{0}]", index));
    }
    out_.emit("halt");
    return sockets + out_.text();
  }

 private:
  void run_rounds(const TilePlan& tile, int rounds) {
    out_.emit("li", {"rounds", to_string(rounds)});
    out_.place("round");
    for (const Errand& errand : tile.errands) {
      out_.work(work_);
      join_those_that_hinder(&errand);
      run_errand(errand);
      if (draw_.has(Feature::microthreads) && draw_.maybe(Feature::many_rounds, 50)) {
        work_in_some_rounds(rounds);
      }
      if (draw_.maybe(Feature::tasks, 15)) {
        go_on_as_local_task();
      }
    }
    out_.work(work_ + 1);
    join_those_that_hinder(nullptr);
    out_.emit_line(tile.is_endless ? "jump round" : "djnz rounds, round");
  }

  void work_in_some_rounds(int rounds) {
    const std::string skip = out_.new_label();
    out_.emit("addi", {"scratch", "rounds", to_string(-draw_.between(1, rounds))});
    out_.emit("addi", {"operand", "scratch", to_string(draw_.between(-1, 1))});
    out_.emit("mul", {"scratch", "scratch", "operand"});
    out_.emit(draw_.pick({"beq", "blt"}), {"scratch", "rounds", skip});
    out_.emit("add", {"r1", "r1", "scratch"});
    out_.place(skip);
  }

  /// A data task for each queue, so the order of the work depends on the cycles of arrival.
  void serve_as_they_come(const TilePlan& tile, int rounds) {
    std::map<int, std::string> handlers;
    int wavelets = 0;
    for (const Errand& errand : tile.errands) {
      handlers[errand.input] = out_.new_label();
      wavelets += errand.count * rounds;
    }
    for (const auto& [queue, handler] : handlers) {
      out_.emit("task", {to_string(queue), handler});
      out_.emit("unblock", {to_string(queue)});
    }
    if (draw_.chance(40)) {
      out_.emit_line("roundrobin");
    }
    // It competes with the data tasks, and can rank above some if it has a free queue's number.
    const int chore = draw_.below(2 * max_queues);
    const bool has_chore = !tile.fabric.input_queue_colors[chore % max_queues];
    if (has_chore) {
      out_.emit("task", {to_string(chore), "chore"});
    }
    out_.emit("li", {"awaited", to_string(wavelets)});
    out_.place("wait");
    out_.emit("done");
    for (const auto& [queue, handler] : handlers) {
      out_.place(handler);
      out_.emit("sub", {"r1", "r0", "r1"});
      out_.work(1);
      if (has_chore && draw_.chance(60)) {
        out_.emit("activate", {to_string(chore)});
      }
      out_.emit("djnz", {"awaited", "wait"});
      out_.emit("jump", {"served"});
    }
    out_.place("chore");
    out_.emit("add", {"r1", "r1", "r1"});
    out_.emit("done");
    out_.place("served");
  }

  void run_errand(const Errand& errand) {
    switch (errand.kind) {
      case Errand::Kind::send_control:
        send_control(errand);
        break;
      case Errand::Kind::await_control:
        await_control(errand);
        break;
      case Errand::Kind::write_route:
        out_.emit("li", {"scratch", to_string(errand.word)});
        out_.emit("route", {to_string(number(errand.color)), "0", "scratch"});
        break;
      case Errand::Kind::write_setting:
        out_.emit("li", {"scratch", to_string(errand.word)});
        out_.emit("config",
                  {to_string(number(errand.color)), to_string(number(errand.setting)), "scratch"});
        break;
      case Errand::Kind::fault:
        out_.fault();
        break;
      default:
        transfer(errand);
    }
  }

  void transfer(const Errand& errand) {
    const bool is_simple_receive = errand.kind == Errand::Kind::receive && !errand.second_input;
    if (errand.is_counted) {
      transfer_counted(errand);
    } else if (!errand.second_input && errand.kind != Errand::Kind::relay &&
               draw_.maybe(Feature::fifos, 40)) {
      transfer_through_fifo(errand);
    } else if (!errand.second_input && !errand.index && errand.kind != Errand::Kind::relay &&
               draw_.maybe(Feature::fifos, 15)) {
      transfer_packed(errand);
    } else if (draw_.maybe(Feature::microthreads, 50)) {
      transfer_in_microthread(errand);
    } else if (is_simple_receive && draw_.maybe(Feature::tasks, 40)) {
      receive_in_data_task(errand);
    } else if (!errand.advances_switch && errand.count > 1 && draw_.chance(40)) {
      transfer_in_loop(errand);
    } else {
      out_.emit_line(out_.data_instruction(shape_of(errand, errand.count)));
    }
  }

  void transfer_in_loop(const Errand& errand) {
    const int length = errand.count % 2 == 0 && draw_.chance(50) ? 2 : 1;
    const bool in_hardware = draw_.chance(60);
    const std::string start = out_.new_label();
    const std::string end = out_.new_label();
    out_.emit("li", {"elements", to_string(errand.count / length)});
    if (in_hardware) {
      out_.emit("repeat", {"elements", end});
    }
    out_.place(start);
    out_.emit_line(out_.data_instruction(shape_of(errand, length)));
    out_.work(1, true);
    out_.emit_line(in_hardware ? "next" : "djnz elements, " + start);
    out_.place(end);
  }

  void transfer_counted(const Errand& errand) {
    const bool sends = errand.kind == Errand::Kind::send;
    const std::string fabric =
        out_.load(sends ? sending(errand, 1) : receiving(errand.input, 1), true);
    if (sends) {
      out_.mask_value(15);
      out_.emit("mov", {fabric, "scratch"});
    } else {
      out_.emit("mov", {"scratch", fabric});
    }
    out_.emit("dlength", {fabric, "scratch"});
    const std::string value = out_.value();
    if (sends) {
      out_.emit("xor", {fabric, value, out_.load(out_.any_walk(8, word_bytes))});
    } else {
      out_.emit("add", {value, value, fabric});
    }
  }

  void receive_in_data_task(const Errand& errand) {
    const std::string queue = to_string(errand.input);
    const std::string handler = out_.new_label();
    const std::string wait = out_.new_label();
    out_.emit("task", {queue, handler});
    out_.emit("li", {"awaited", to_string(errand.count)});
    out_.emit("unblock", {queue});
    out_.place(wait);
    out_.emit("done");
    out_.place(handler);
    out_.emit("sub", {"r1", "r0", "r1"});
    out_.work(1, true);
    out_.emit("djnz", {"awaited", wait});
    out_.emit("block", {queue});
  }

  void transfer_in_microthread(const Errand& errand) {
    Shape shape = shape_of(errand, errand.count);
    shape.slot = take_slot(errand);
    const std::string instruction = out_.data_instruction(shape);
    if (!draw_.maybe(Feature::tasks, 50)) {
      out_.emit("async", {thread_of(*shape.slot), any_priority()});
      out_.emit_line(instruction);
      return;
    }

    const std::string task = any_local_task();
    const std::string rest = out_.new_label();
    out_.emit("task", {task, rest});
    const bool unblocks = draw_.chance(50);
    if (unblocks) {
      out_.emit("block", {task});
      out_.emit("activate", {task});
    }
    out_.emit(unblocks ? "async.unblock" : "async.activate",
              {thread_of(*shape.slot), any_priority(), task});
    out_.emit_line(instruction);
    out_.work(work_);
    if (draw_.chance(10)) {
      // Whether this comes before the microthread's end decides nothing, once it is undone.
      out_.emit("block", {task});
      out_.emit(unblocks ? "join" : "activate", {unblocks ? thread_of(*shape.slot) : task});
      out_.emit(unblocks ? "unblock" : "join", {unblocks ? task : thread_of(*shape.slot)});
      out_.emit("unblock", {task});
    }
    out_.emit("done");
    out_.place(rest);
  }

  /// A microthread works the fabric's end of a FIFO. The main thread polls the other, or sleeps
  /// until the FIFO activates it.
  void transfer_through_fifo(const Errand& errand) {
    const bool sends = errand.kind == Errand::Kind::send;
    const int capacity = draw_.between(1, 6);
    const int slot = take_slot(errand);
    const std::string fabric =
        out_.load_into(slot * max_operands, sends ? sending(errand, errand.count)
                                                  : receiving(errand.input, errand.count));
    const bool sleeps = draw_.maybe(Feature::tasks, 70);
    const std::string alarm =
        sleeps ? fmt::format(", {}={}", sends ? "on_pop" : "on_push", fifo_task) : "";
    const std::string fifo = out_.load_into(
        slot * max_operands + 1, {".fifo", fmt::format("{}, length={}{}", out_.new_array(capacity),
                                                       sends ? 1 : errand.count, alarm)});
    const std::string walk = out_.load({".walk", "data, count=64, keep"}, true);
    out_.emit("async", {thread_of(slot), "HIGH"});
    out_.emit(errand.index ? "mov16" : "mov", {sends ? fabric : fifo, sends ? fifo : fabric});

    const std::string poll = out_.new_label();
    out_.emit("li", {"elements", to_string(errand.count)});
    out_.emit("li", {"operand", to_string(sends ? capacity : 0)});
    const std::string retry = sleeps ? out_.new_label() : poll;
    if (sleeps) {
      out_.emit("task", {to_string(fifo_task), poll});
      out_.emit("unblock", {to_string(fifo_task)});
      out_.emit("jump", {poll});
      out_.place(retry);
      out_.emit("done");
    }
    out_.place(poll);
    out_.emit("dlevel", {"scratch", fifo});
    out_.emit("beq", {"scratch", "operand", retry});
    out_.emit("mov", {sends ? fifo : walk, sends ? walk : fifo});
    out_.emit("djnz", {"elements", poll});
    if (sleeps) {
      out_.emit("block", {to_string(fifo_task)});
    }
  }

  void send_long_control(const Errand& errand) {
    const std::string fabric =
        out_.load({".send", fmt::format("out{}, length=1, control", errand.output)}, true);
    out_.emit("li", {"scratch", to_string(errand.word & ~control_word::long_form_flag)});
    const bool is_handed_over = draw_.maybe(Feature::microthreads, 50);
    if (is_handed_over) {
      out_.emit("async", {"7", any_priority()});
    }
    out_.emit(is_handed_over || draw_.chance(50) ? "mov" : "control", {fabric, "scratch"});
    if (is_handed_over) {
      out_.emit("join", {"7"});
    }
  }

  void send_control(const Errand& errand) {
    if (control_word::is_long(errand.word)) {
      send_long_control(errand);
      return;
    }
    const std::string fabric = out_.load(sending(errand, 1));
    if (errand.word == control_word::with_command(SwitchCommand::advance)) {
      out_.emit("advance", {fabric});
    } else {
      out_.emit("li", {"scratch", to_string(errand.word)});
      out_.emit("control", {fabric, "scratch"});
    }
  }

  void take_control_in_receive(const Errand& errand) {
    const std::string task = any_local_task();
    const std::string rest = out_.new_label();
    const std::string fabric = out_.load(
        {".receive", fmt::format("in{}, length=3, activate={}", errand.input, task)}, true);
    const std::string walk = out_.load(out_.any_walk(3, word_bytes), true);
    out_.emit("task", {task, rest});
    if (draw_.maybe(Feature::microthreads, 50)) {
      out_.emit("async.activate", {"7", any_priority(), to_string(task_count - 1)});
    }
    out_.emit("mov", {walk, fabric});
    out_.emit("done");
    out_.place(rest);
  }

  /// Each wavelet holds two elements, but for the last, which may have one.
  void transfer_packed(const Errand& errand) {
    const int length = 2 * errand.count - draw_.below(2);
    const bool sends = errand.kind == Errand::Kind::send;
    Stream stream = sends ? sending(errand, length) : receiving(errand.input, length);
    stream.arguments += ", packed";
    const std::string fabric = out_.load(stream, true);
    const std::string walk = out_.load(out_.any_walk(length, 2), true);
    out_.emit("mov16", {sends ? fabric : walk, sends ? walk : fabric});
  }

  void await_control(const Errand& errand) {
    if (draw_.maybe(Feature::long_control, 20)) {
      out_.emit("mov", {"r1", out_.load({".receive", fmt::format("in{}, control", errand.input)})});
      return;
    }
    if (draw_.chance(50)) {
      // The control wavelet ends this receive before its first element.
      const Stream endless{".receive", fmt::format("in{}, endless", errand.input)};
      const bool is_endless = draw_.maybe(Feature::long_control, 40);
      out_.emit("mov", {"r1", out_.load(is_endless ? endless : receiving(errand.input, 3))});
    } else if (draw_.maybe(Feature::long_control, 50)) {
      take_control_in_receive(errand);
      return;
    }
    const std::string handler = out_.new_label();
    out_.emit("ctask", {to_string(control_word::task(errand.word)), handler});
    out_.emit("unblock", {to_string(errand.input)});
    out_.emit("done");
    out_.place(handler);
    out_.emit("block", {to_string(errand.input)});
  }

  void go_on_as_local_task() {
    const std::string task = any_local_task();
    const std::string rest = out_.new_label();
    out_.emit("task", {task, rest});
    out_.emit("activate", {task});
    out_.emit("done");
    out_.place(rest);
  }

  int take_slot(const Errand& errand) {
    const int slot = draw_.below(Listing::microthread_slots);
    join(slot);
    running_[slot] = errand;
    return slot;
  }

  void join(int slot) {
    if (running_[slot]) {
      out_.emit("join", {thread_of(slot)});
      running_[slot].reset();
    }
  }

  /// Joins the microthreads that use one of the errand's queues; with no errand, all.
  void join_those_that_hinder(const Errand* next) {
    for (int slot = 0; slot < Listing::microthread_slots; ++slot) {
      const std::optional<Errand>& running = running_[slot];
      if (running && (next == nullptr || !(queues_of(*running) & queues_of(*next)).empty())) {
        join(slot);
      }
    }
  }

  /// Inputs, and above them outputs.
  enum class Queue : std::uint8_t {};
  static EnumSet<Queue> queues_of(const Errand& errand) {
    using enum Errand::Kind;
    EnumSet<Queue> queues;
    if (EnumSet<Errand::Kind>{receive, relay, await_control}.contains(errand.kind)) {
      queues.insert(static_cast<Queue>(errand.input));
      queues.insert(static_cast<Queue>(errand.second_input.value_or(errand.input)));
    }
    if (EnumSet<Errand::Kind>{send, relay, send_control}.contains(errand.kind)) {
      queues.insert(static_cast<Queue>(max_queues + errand.output));
    }
    return queues;
  }

  static std::string thread_of(int slot) { return to_string(3 * slot); }
  std::string any_priority() { return draw_.pick({"LOW", "MEDIUM", "HIGH"}); }
  /// The last is left without a handler, for a fault.
  std::string any_local_task() { return to_string(draw_.between(fifo_task + 1, task_count - 2)); }

  Draw& draw_;
  Listing out_;
  /// The most pieces of work between two errands.
  int work_;
  std::array<std::optional<Errand>, Listing::microthread_slots> running_;
};

}  // namespace

std::string random_program(Draw& draw, const TilePlan& tile, int rounds) {
  return Programmer(draw).write(tile, rounds);
}

}  // namespace wse::test
