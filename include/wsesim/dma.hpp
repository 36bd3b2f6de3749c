#pragma once

#include <memory>

#include "wsesim/wafer.hpp"

namespace wsesim {

struct DmaOptions {
  /// The most that one access to memory carries.
  int burst_words = 16;
  /// Of an access to a register. It lets time pass for a host that polls.
  sc_core::sc_time access_time{1, sc_core::SC_NS};
};

/// Moves 32-bit words between an outside memory and an edge of a wafer, on one channel each way.
/// registers.h has its address map.
class Dma : public sc_core::sc_module {
 public:
  TargetSocket socket{"socket"};
  tlm::tlm_initiator_socket<32> memory{"memory"};
  sc_core::sc_port<Stream> stream{"stream"};
  /// High while either channel has an interrupt pending.
  OutputPin interrupt{"interrupt"};
  /// Holds the controller in reset while it is high.
  InputPin reset{"reset"};

  explicit Dma(const sc_core::sc_module_name& name, const DmaOptions& options = {});
  ~Dma() override;

  const char* kind() const override { return "wsesim::Dma"; }

 private:
  class Implementation;

  std::unique_ptr<Implementation> implementation_;
};

}  // namespace wsesim
