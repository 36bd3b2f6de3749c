wsesim_part(assembler FOLDERS source assembler layout USES wsesim_wafer)
wsesim_part(compiler FOLDERS ir backend kernel SOURCES translate.cpp USES wsesim_assembler)
set(library ${CMAKE_CURRENT_SOURCE_DIR}/kernel/library)
file(GLOB library_files CONFIGURE_DEPENDS RELATIVE ${library} ${library}/*.kernel)
wsesim_embed(wsesim_compiler kernel_library_files BASE ${library} FILES ${library_files})

wsesim_part(csl_lowering FOLDERS csl/syntax csl/values csl/lowering csl/layout
  USES wsesim_compiler Boost::headers)
wsesim_part(csl_evaluation FOLDERS csl/evaluation USES wsesim_csl_lowering)
wsesim_part(csl FOLDERS csl/builtins
  SOURCES csl/compile.cpp csl/program_family.cpp csl/tile_compiler.cpp
  USES wsesim_csl_evaluation nlohmann_json::nlohmann_json)
set(library ${CMAKE_CURRENT_SOURCE_DIR}/csl/library)
file(GLOB_RECURSE library_files CONFIGURE_DEPENDS RELATIVE ${library} ${library}/*.csl)
wsesim_embed(wsesim_csl_evaluation csl_library_files BASE ${library} FILES ${library_files})
