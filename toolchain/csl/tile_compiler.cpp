#include "toolchain/csl/tile_compiler.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "toolchain/csl/builtins/builtins.hpp"
#include "toolchain/csl/lowering/arithmetic.hpp"
#include "toolchain/ir/row.hpp"

namespace wse::csl {
namespace {

using compiler::row;

class TileCompiler {
 public:
  TileCompiler(Session& session, const LayoutPlan::Program& program)
      : program_(program),
        evaluator_(session, call_builtin, program.location),
        setup_(evaluator_.setup()) {}

  CompiledTile run() {
    try {
      evaluator_.instantiate_root(*program_.file, program_.arguments);
      evaluator_.run_comptime_blocks();
      finish_setup();
      for (bool has_learned = true; has_learned;) {
        const Facts assumed = evaluator_.facts();
        lower();
        has_learned = evaluator_.facts() != assumed;
      }
      const LinkedProgram linked = link_program();
      return {describe(linked), linked.patches};
    } catch (const Refusal& refusal) {
      throw evaluator_.explain(refusal);
    }
  }

 private:
  /// What is refused now is the whole program's fault, even if a library's code comes first.
  LinkedProgram link_program() {
    try {
      return link(evaluator_.lowering(), request().chip);
    } catch (const Refusal& refusal) {
      throw refusal.where().file.starts_with('<')
          ? Refusal({program_.file->input.name, 1}, refusal.cause())
          : refusal;
    }
  }

  /// A task of the machine's, and the function of the IR that it starts at.
  struct Entry {
    bool is_control = false;
    int task = 0;
    int function = 0;
  };

  Emitter& code() { return evaluator_.code(); }
  QueueNumbering& queues() { return evaluator_.lowering().queues; }
  TaskNumbering& tasks() { return evaluator_.lowering().tasks; }
  const Request& request() { return evaluator_.session().request; }
  Location top_of_file() const { return {&program_.file->input, 1, 1}; }

  void finish_setup() {
    evaluator_.locate(top_of_file());
    setup_.routed_colors = evaluator_.session().layout.colors;
    for (const auto& entry : setup_.routes) {
      setup_.routed_colors.insert(entry.first);
    }
    if (setup_.has_handlers() && setup_.binds(Tag::local_task_id, teardown_task)) {
      throw Refusal(
          "a program that has handlers for teardowns or flushes cannot bind local task 29");
    }
  }

  void lower() {
    evaluator_.locate(top_of_file());
    evaluator_.start_round(program_.file->input.name);
    std::vector<Entry> entries;
    add_bound_tasks(entries);
    evaluator_.locate(top_of_file());
    add_notice_tasks(entries);
    add_relays(entries);
    add_empty_control_task(entries);
    keep_exports();
    evaluator_.locate(top_of_file());
    evaluator_.add_task("start", false, [&](auto) { boot(entries); });
    evaluator_.finish_round();
  }

  /// A task's arguments divide the wavelet evenly, from its lower end.
  std::vector<Value> arguments_in(NodeId wavelet, const Type* task) {
    std::vector<Value> arguments;
    for (const Type::Field& parameter : task->fields) {
      const auto shift = 32 * std::ssize(arguments) / std::ssize(task->fields);
      const Type* type = parameter.type;
      const Value rest = make_runtime(code(), types::u32(),
                                      code().apply(Op::shift_right_unsigned, wavelet, shift));
      arguments.push_back(emit_bitcast(
          code(), emit_conversion(code(), rest, types::integer(type->bits, false)), type));
    }
    return arguments;
  }

  int add_task(const TileSetup::Binding& binding) {
    const Closure& task = *binding.task.as<Closure>();
    evaluator_.locate(task.definition->location);
    const auto body = [&](std::optional<NodeId> wavelet) {
      if (wavelet && binding.id.type->is(Tag::control_task_id)) {
        wavelet =
            code().apply(Op::bit_or, *wavelet, binding.id.small() << control_word::task_shift);
      }
      evaluator_.expand(binding.task,
                        wavelet ? arguments_in(*wavelet, binding.task.type) : std::vector<Value>{});
    };
    return evaluator_.add_task(std::string(task.syntax().name), !task.syntax().parameters.empty(),
                               body);
  }

  void add_bound_tasks(std::vector<Entry>& entries) {
    // A task with several identifiers has one body, unless it is a control task, which is told its.
    std::map<Closure, int> bodies;
    for (const TileSetup::Binding& binding : setup_.bindings) {
      const Closure& task = *binding.task.as<Closure>();
      if (binding.id.type->is(Tag::control_task_id)) {
        entries.push_back({true, static_cast<int>(binding.id.small()), add_task(binding)});
        continue;
      }
      if (!bodies.contains(task)) {
        bodies[task] = add_task(binding);
      }
      entries.push_back({false, tasks().task_of(binding.id), bodies[task]});
    }
  }

  /// The router tells of teardowns and flushes by wavelets. A data task notes them for task 29.
  void add_notice_tasks(std::vector<Entry>& entries) {
    if (!setup_.has_teardown_task()) {
      return;
    }
    const int take = evaluator_.add_task("notice", true, [&](std::optional<NodeId> wavelet) {
      evaluator_.call_library(notices_library, "take",
                              {make_runtime(code(), types::u32(), *wavelet)});
    });
    entries.push_back({false,
                       tasks().task_of(types::tagged(Tag::color), number(*queues().notice_color())),
                       take});
    if (setup_.has_handlers()) {
      const int handle = evaluator_.add_task("teardown", false, [this](auto) { call_handlers(); });
      entries.push_back(
          {false, tasks().task_of(types::tagged(Tag::local_task_id), teardown_task), handle});
    }
  }

  void call_handlers() {
    const auto call_if = [&](std::string_view claim, int subject, const Value& handler) {
      const Value is_due =
          evaluator_.call_library(notices_library, claim, {{types::u16(), BigInteger(subject)}});
      code().builder().branch(
          node_of(code(), is_due), [&] { evaluator_.call(handler, {}); }, [] {});
    };
    for (const auto& [color, handler] : setup_.teardown_handlers) {
      call_if("claim_teardown", number(color), handler);
    }
    for (const auto& [queue, handler] : setup_.flush_handlers) {
      call_if("claim_flush", queue, handler);
    }
  }

  void add_relays(std::vector<Entry>& entries) {
    for (int fifo = 0; fifo < std::ssize(setup_.fifos); ++fifo) {
      for (const FifoEnd end : {FifoEnd::read, FifoEnd::write}) {
        if (setup_.fifos[fifo].task_for(end) && code().facts().fifos.contains(fifo)) {
          const int relay = evaluator_.add_task(
              "relay", false, [&](auto) { evaluator_.lowering().fifos.relay(fifo, end); });
          entries.push_back({false, tasks().relay_of(fifo, end), relay});
        }
      }
    }
  }

  bool binds_control_task_31() const {
    return setup_.binds(Tag::control_task_id, control_word::no_task);
  }

  /// A control wavelet that names no task can end a receive. One that comes between receives does
  /// nothing.
  void add_empty_control_task(std::vector<Entry>& entries) {
    if (!code().facts().colors_with_on_control.empty() && !binds_control_task_31()) {
      entries.push_back(
          {true, control_word::no_task, evaluator_.add_task("none", false, [](auto) {})});
    }
  }

  /// What the host can name is in memory even if no code uses it.
  void keep_exports() {
    Storage& storage = evaluator_.lowering().storage;
    for (const TileSetup::Export& symbol : setup_.exports) {
      if (!symbol.place.type->is(Type::Kind::function)) {
        evaluator_.locate(symbol.location);
        storage.escaping_array_of(symbol.place.at.object);
      }
    }
    for (ModuleInstance* module : std::vector(evaluator_.modules())) {
      for (const SourceFile::Global& global : module->file->globals) {
        if (global.is_exported && global.definition->as<syntax::Declaration>() != nullptr) {
          evaluator_.locate(global.definition->location);
          const std::shared_ptr<Object> object = evaluator_.global(*module, global.name).at.object;
          storage.escaping_array_of(object);
          by_link_name_[evaluator_.link_name_of(*module, global)] = object;
        }
      }
    }
  }

  /// Control wavelets wait in any other queue until the program unblocks it.
  std::set<int> unblocked_queues(const std::vector<Entry>& entries) {
    std::set<int> unblocked;
    for (const Entry& entry : entries) {
      if (!entry.is_control) {
        unblocked.insert(entry.task);
      }
    }
    if (request().architecture == Architecture::wse2 &&
        std::ranges::any_of(setup_.bindings, [](const TileSetup::Binding& binding) {
          return binding.id.type->is(Tag::control_task_id);
        })) {
      // There a local task and the color of its number are one.
      for (const Color color : setup_.routed_colors) {
        if (setup_.binds(Tag::local_task_id, number(color))) {
          unblocked.insert(queues().queue_of(endpoint_of_color(false, color)));
        }
      }
    }
    return unblocked;
  }

  void boot(const std::vector<Entry>& entries) {
    using enum Intrinsic::Operand::Kind;
    for (const Entry& entry : entries) {
      code().builder().intrinsic({entry.is_control ? row("ctask") : row("task"),
                                  {{immediate, entry.task}, {function, entry.function}}});
    }
    // Programs wait by activating a task again and again, which must not starve the others.
    code().instruction(row("roundrobin"), {});
    const std::set<int> unblocked = unblocked_queues(entries);
    for (int queue = 0; queue < max_queues; ++queue) {
      if (queues().input_colors()[queue] && !unblocked.contains(queue)) {
        code().instruction(row("block"), {queue});
      }
    }
    evaluator_.lowering().fifos.set_up();
    for (const TileSetup::BootAction& action : setup_.boot_actions) {
      evaluator_.locate(action.location);
      action.emit();
    }
  }

  PeInterface interface_of(const LinkedProgram& linked) {
    const auto variable = [&](const std::shared_ptr<Object>& object) {
      return Variable{linked.addresses.at(object), static_cast<Address>(object->type->size),
                      scalar_type_of(object->type), object->type->is_data_pointer()};
    };
    PeInterface interface;
    for (const auto& entry : linked.addresses) {
      if (entry.first->is_global && !entry.first->name.empty()) {
        interface.globals[entry.first->name] = variable(entry.first);
      }
    }
    for (const auto& [name, object] : by_link_name_) {
      interface.globals.emplace(name, variable(object));
    }
    for (std::size_t i = 0; i < setup_.exports.size(); ++i) {
      const TileSetup::Export& symbol = setup_.exports[i];
      if (symbol.place.type->is(Type::Kind::function)) {
        interface.exported_functions[symbol.name] = i;
      } else {
        interface.exported_variables[symbol.name] = variable(symbol.place.at.object);
      }
    }
    if (setup_.mailbox) {
      const Address words = linked.addresses.at(setup_.mailbox->first.at.object);
      interface.mailbox = {words, words + word_bytes, words + 2 * word_bytes,
                           tasks().task_of(setup_.mailbox->second)};
    }
    return interface;
  }

  TileProgram describe(const LinkedProgram& linked) {
    const auto address_of = [&](const std::shared_ptr<Object>& table) {
      return linked.addresses.contains(table) ? std::optional(linked.addresses.at(table))
                                              : std::nullopt;
    };
    const auto streamed = [](const std::map<int, Color>& colors,
                             const QueueNumbering::Colors& of_queues) {
      ColorSet with_queue;
      for (const auto& entry : colors) {
        if (std::ranges::count(of_queues, entry.second) > 0) {
          with_queue.insert(entry.second);
        }
      }
      return with_queue;
    };
    TileProgram tile{
        .executable = linked.executable,
        .memory = {linked.executable, &linked.executable->memory},
        .interface = std::make_shared<const PeInterface>(interface_of(linked)),
        .fabric = {.input_queue_colors = queues().input_colors(),
                   .output_queue_colors = queues().output_colors(),
                   .from_host = streamed(setup_.colors_from_host, queues().input_colors()),
                   .to_host = streamed(setup_.colors_to_host, queues().output_colors()),
                   .notice_color = queues().notice_color()},
        .routes = setup_.routes,
        .torn_down =
            ColorSet::from_bits(setup_.binds(Tag::local_task_id, teardown_task) ? ~Word{0} : 0),
        .taking_taskless =
            binds_control_task_31() ? setup_.routed_colors : code().facts().colors_with_on_control,
        .colors_from_host = setup_.colors_from_host,
        .colors_to_host = setup_.colors_to_host,
        .position = address_of(setup_.position),
        .route_table = address_of(setup_.route_table)};
    for (const auto& entry : setup_.teardown_handlers) {
      tile.torn_down.insert(entry.first);
    }
    return tile;
  }

  const LayoutPlan::Program& program_;
  Evaluator evaluator_;
  TileSetup& setup_;
  /// The variables that are declared `export`.
  std::map<std::string, std::shared_ptr<Object>> by_link_name_;
};

}  // namespace

CompiledTile compile_tile(Session& session, const LayoutPlan::Program& program) {
  return TileCompiler(session, program).run();
}

}  // namespace wse::csl
