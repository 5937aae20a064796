set(page ${CMAKE_CURRENT_LIST_DIR}/page)
tosim_embed(sweep_report_css ${page}/sweep_report.css)
tosim_embed(sweep_report_html ${page}/sweep_report.html)

# The data and what is worked out from it come first, then the panels, and last what joins them.
set(scripts
    sweep_data points front parts factors least_squares effects reproduce standings wording
    filters view scene controls headline scatter_axes scatter scatter_input design_facts breakdowns
    effects_panel reproduce_panel design_table sweep_report)
list(TRANSFORM scripts REPLACE .+ ${page}/\\0.js)
tosim_embed(sweep_report_js ${scripts})
