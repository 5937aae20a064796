// Chart.js, which html_page() puts before every script. Debian's libjs-chart.js has no types.
declare const Chart: any;
