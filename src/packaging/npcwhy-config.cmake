
# Packaging puts the two folders above this line. They start from the library's, so that an
# installation can be moved as a whole.
get_filename_component(npcwhy_lib "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(npcwhy_lib "${npcwhy_lib}/../.." ABSOLUTE)
get_filename_component(npcwhy_include "${npcwhy_lib}/${npcwhy_include}" ABSOLUTE)
get_filename_component(npcwhy_bin "${npcwhy_lib}/${npcwhy_bin}" ABSOLUTE)

if(NOT TARGET npcwhy::npcwhy)
    add_library(npcwhy::npcwhy SHARED IMPORTED)
    add_executable(npcwhy::tool IMPORTED)
    set_target_properties(npcwhy::npcwhy PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${npcwhy_include}")
    if(WIN32)
        set_target_properties(npcwhy::npcwhy PROPERTIES
            IMPORTED_LOCATION "${npcwhy_bin}/npcwhy.dll"
            IMPORTED_IMPLIB "${npcwhy_lib}/npcwhy.lib")
        set_target_properties(npcwhy::tool PROPERTIES IMPORTED_LOCATION "${npcwhy_bin}/npcwhy.exe")
    else()
        set_target_properties(npcwhy::npcwhy PROPERTIES
            IMPORTED_LOCATION "${npcwhy_lib}/libnpcwhy.so.${npcwhy_VERSION}"
            IMPORTED_SONAME "libnpcwhy.so.${npcwhy_VERSION_MAJOR}")
        set_target_properties(npcwhy::tool PROPERTIES IMPORTED_LOCATION "${npcwhy_bin}/npcwhy")
    endif()
endif()
