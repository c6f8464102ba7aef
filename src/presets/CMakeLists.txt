target_sources(papillon_objects PRIVATE
  derived_types.c
  event_csv.c
  formula.c
  preset_list.c
  table.c
  table_entries.c
)

include(Embed)
file(GLOB tables CONFIGURE_DEPENDS tables/*/*.presets)
papillon_embed(papillon_objects builtin_table ${tables})
