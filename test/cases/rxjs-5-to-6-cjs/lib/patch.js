'use strict';

require('rxjs/add/operator/debounceTime');
