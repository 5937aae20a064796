find_file(CHART_JS chart.min.js PATHS /usr/share/javascript /usr/share/nodejs
          PATH_SUFFIXES chart.js chart.js/dist REQUIRED)
tosim_embed(chart_js ${CHART_JS})

set(page ${CMAKE_CURRENT_LIST_DIR}/page)
tosim_embed(page_css ${page}/page.css)
# Each script may use those before it.
tosim_embed(page_js ${page}/page.js ${page}/figures.js ${page}/theme.js ${page}/terms.js
            ${page}/resources.js ${page}/charts.js ${page}/table.js)

set(run_scripts
    run packed_numbers looks bars commands view choice
    coverage lane bar_lane layer_lane level_lanes blocks time_axis timeline gestures
    headline layer_panel command_panel layer_table roofline breakdowns main)
list(TRANSFORM run_scripts REPLACE "(.+)" "${page}/run/\\1.js")
tosim_embed(run_report_js ${run_scripts})
tosim_embed(run_report_css ${page}/run/run_report.css)
tosim_embed(run_report_html ${page}/run/run_report.html)
