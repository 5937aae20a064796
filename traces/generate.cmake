find_file(CHART_JS chart.min.js PATHS /usr/share/javascript /usr/share/nodejs
          PATH_SUFFIXES chart.js chart.js/dist REQUIRED)
tosim_embed(chart_js ${CHART_JS})

set(page ${CMAKE_CURRENT_LIST_DIR}/page)
tosim_embed(page_css ${page}/page.css)
# Each script may use those before it.
tosim_embed(page_js ${page}/page.js ${page}/figures.js ${page}/theme.js ${page}/terms.js
            ${page}/resources.js ${page}/charts.js ${page}/table.js)

tosim_embed(run_report_html ${page}/run/run_report.html)
tosim_embed(timeline_js ${page}/run/timeline.js)
tosim_embed(run_report_js ${page}/run/run_report.js)
