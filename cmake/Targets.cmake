# How every target of the project is compiled. Optimisation and unity builds are set here alone.

# A target is one translation unit, so that the library headers are read once and the parts of an
# engine are inlined into each other. -DCMAKE_UNITY_BUILD=OFF makes small changes quicker to build.
if(PROJECT_IS_TOP_LEVEL)
  option(CMAKE_UNITY_BUILD "Compile each target as one unit" ON)
else()
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(WSESIM_LIGHT_OPTIMISATION -O1 CACHE STRING "The flag for code in which a run spends little time")

# wsesim_configure(TARGET [OPTIMISE LEVEL]) sets the language, the warnings and the floating-point
# rules. Outside a Debug build, LEVEL says how much compile time the target's speed is worth:
#   full   A run spends its time here. The build type's own flags apply.
#   light  The default: code that runs once for each file, PE or report.
#   none   Tests, which spend their time in the libraries.
function(wsesim_configure target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OPTIMISE" "")
  if(NOT arg_OPTIMISE OR arg_OPTIMISE STREQUAL "light")
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:${WSESIM_LIGHT_OPTIMISATION}>)
  elseif(arg_OPTIMISE STREQUAL "none")
    target_compile_options(${target} PRIVATE -O0)
  elseif(NOT arg_OPTIMISE STREQUAL "full")
    message(FATAL_ERROR "${target}: OPTIMISE must be full, light or none")
  endif()

  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF
    # The library can then be part of a shared object, such as a simulator's plug-in.
    POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${wsesim_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    # A switch over an enumeration must name every enumerator, in any build.
    -Werror=switch
    $<$<BOOL:${WSESIM_WERROR}>:-Werror>
    # GCC 12 reports overlaps inside std::string that are not there (its bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # GCC takes a source that a unity build includes for a header, and warns of its private types.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
    # Results are defined to the bit, so the compiler may not fuse what the source keeps apart.
    -ffp-contract=off
    # Nothing reads the exception flags or a maths function's errno, and loops that keep them are not vectorised.
    -fno-trapping-math -fno-math-errno
    # Position-independent code is then inlined as freely as any other.
    -fno-semantic-interposition)
  if(WSESIM_CHECK_INVARIANTS)
    target_compile_definitions(${target} PUBLIC WSESIM_CHECK_INVARIANTS)
  endif()
  if(WSESIM_SANITIZE)
    target_compile_options(${target} PUBLIC -fsanitize=${WSESIM_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${WSESIM_SANITIZE})
  endif()
endfunction()

# Sets `result` to the .cpp files in these folders and below them.
function(wsesim_sources_in result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# wsesim_part(NAME [FOLDERS dir...] [SOURCES file...] [USES target...] [OPTIMISE LEVEL]
#             [NOT_IN_LIBRARY])
# defines the static library wsesim_NAME, which is also a part of the library that users link.
function(wsesim_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NOT_IN_LIBRARY" "OPTIMISE" "FOLDERS;SOURCES;USES")
  if(arg_FOLDERS)
    wsesim_sources_in(sources ${arg_FOLDERS})
  endif()
  add_library(wsesim_${name} STATIC ${sources} ${arg_SOURCES})
  wsesim_configure(wsesim_${name} OPTIMISE ${arg_OPTIMISE})
  target_link_libraries(wsesim_${name} PUBLIC ${arg_USES})
  if(NOT arg_NOT_IN_LIBRARY)
    set_property(GLOBAL APPEND PROPERTY WSESIM_LIBRARY_OBJECTS $<TARGET_OBJECTS:wsesim_${name}>)
  endif()
endfunction()

# wsesim_embed(TARGET FUNCTION BASE dir FILES file...) builds text files into TARGET, where
# `std::span<const EmbeddedFile> wse::FUNCTION()` lists them by their paths below BASE.
function(wsesim_embed target function)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "BASE" "FILES")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${wsesim_SOURCE_DIR}/cmake/Embed.cmake)
  list(TRANSFORM arg_FILES PREPEND ${arg_BASE}/ OUTPUT_VARIABLE paths)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DBASE=${arg_BASE} "-DFILES=${arg_FILES}"
            -DOUTPUT=${source} -P ${script}
    DEPENDS ${paths} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES
    COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
