# For a game's add_subdirectory: gives npcwhy::npcwhy and npcwhy::tool, as find_package does.
# The folders and the flags are read from the Makefile, so that the two builds cannot drift apart.
cmake_minimum_required(VERSION 3.18)
project(npcwhy LANGUAGES C)
option(NPCWHY_TOOL "Build the command-line tool, which needs utf8proc and libcsv" ON)

get_filename_component(top .. ABSOLUTE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${top}/Makefile")

if(MSVC)
    message(FATAL_ERROR "npcwhy needs GCC's vector extensions. With Microsoft's compiler, use "
        "find_package on the folder of npcwhy's zip for Windows.")
elseif(WIN32)
    set(SYSTEM windows)
else()
    set(SYSTEM posix)
endif()

# Sets `name` to the words of the Makefile's line `name := ...`.
function(read_from_makefile name)
    file(STRINGS "${top}/Makefile" line REGEX "^${name} := ")
    string(REPLACE "${name} := " "" line "${line}")
    string(REPLACE "$(SYSTEM)" ${SYSTEM} line "${line}")
    separate_arguments(words UNIX_COMMAND "${line}")
    set(${name} ${words} PARENT_SCOPE)
endfunction()

foreach(name LIBRARY_FOLDERS TOOL_FOLDERS DIALECT CODE CODE_${SYSTEM} LINK_${SYSTEM} LIBS_${SYSTEM} FAST_MATH)
    read_from_makefile(${name})
endforeach()

# The game's flags reach this folder, and its fast math must not: the Makefile says why.
function(drop_fast_math variable)
    list(JOIN FAST_MATH "|" pattern)
    string(REGEX REPLACE "${pattern}" "" flags "${${variable}}")
    string(REPLACE "-Ofast" "-O3" flags "${flags}")
    set(${variable} "${flags}" PARENT_SCOPE)
endfunction()

get_directory_property(variables VARIABLES)
list(FILTER variables INCLUDE REGEX "^CMAKE_(C|EXE_LINKER|SHARED_LINKER)_FLAGS")
foreach(variable ${variables})
    drop_fast_math(${variable})
endforeach()
foreach(property COMPILE_OPTIONS LINK_OPTIONS)
    get_directory_property(options ${property})
    drop_fast_math(options)
    set_property(DIRECTORY PROPERTY ${property} "${options}")
endforeach()

# Files use the same static names, so they cannot be compiled as one.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
add_compile_options(${DIALECT} ${CODE} ${CODE_${SYSTEM}})
add_link_options(${LINK_${SYSTEM}})
# These replace the game's folders, which may hold its own cJSON. The assembler looks for embedded
# files in the last.
set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "${top}/include" "${top}/src" "${top}")

function(add_folders target)
    list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    target_sources(${target} PRIVATE ${sources})
    foreach(source ${sources})
        file(STRINGS "${source}" embedded REGEX "^EMBED\\(")
        string(REGEX REPLACE "EMBED[^\"]*\"([^\"]*)\"\\)\\\\;" "${top}/\\1" embedded "${embedded}")
        set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${embedded}")
    endforeach()
endfunction()

function(use_library target name header)
    find_path(NPCWHY_${name}_INCLUDE ${header} REQUIRED)
    find_library(NPCWHY_${name}_LIBRARY ${name} REQUIRED)
    target_include_directories(${target} SYSTEM PRIVATE "${NPCWHY_${name}_INCLUDE}")
    target_link_libraries(${target} PRIVATE "${NPCWHY_${name}_LIBRARY}")
endfunction()

add_library(npcwhy_objects OBJECT)
add_folders(npcwhy_objects ${LIBRARY_FOLDERS})
use_library(npcwhy_objects cjson cjson/cJSON.h)
target_link_libraries(npcwhy_objects PRIVATE ${LIBS_${SYSTEM}})

# Shared, since an archive of these objects would let its inner names clash with the game's own.
add_library(npcwhy SHARED)
add_library(npcwhy::npcwhy ALIAS npcwhy)
target_link_libraries(npcwhy PRIVATE npcwhy_objects)
target_include_directories(npcwhy INTERFACE "${top}/include")

if(NPCWHY_TOOL)
    add_executable(npcwhy_tool)
    add_executable(npcwhy::tool ALIAS npcwhy_tool)
    set_target_properties(npcwhy_tool PROPERTIES OUTPUT_NAME npcwhy)
    add_folders(npcwhy_tool ${TOOL_FOLDERS})
    target_link_libraries(npcwhy_tool PRIVATE npcwhy_objects)
    use_library(npcwhy_tool utf8proc utf8proc.h)
    use_library(npcwhy_tool csv csv.h)
endif()
