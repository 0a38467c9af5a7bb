'use strict';

var Rx = require('rxjs');
var ops = require('rxjs/operators');

function Hub() {
  this.readings = new Rx.Subject();
  this.status = new Rx.BehaviorSubject('idle');
}

Hub.prototype.push = function (reading) {
  this.status.next('live');
  this.readings.next(reading);
};

Hub.prototype.above = function (limit) {
  return this.readings.filter(function (r) { return r.value > limit; });
};

Hub.prototype.values = function () {
  return this.readings.pipe(
    ops.map(function (r) { return r.value; }),
    ops.distinctUntilChanged()
  );
};

Hub.prototype.replay = function (saved) {
  return Rx.Observable.from(saved);
};

Hub.prototype.once = function (value) {
  return Rx.Observable.create(function (observer) {
    observer.next(value);
    observer.complete();
  }).toPromise();
};

Hub.prototype.state = function () {
  return this.status.getValue();
};

Hub.prototype.changes = function () {
  return this.status.asObservable().skip(1);
};

Hub.prototype.names = function (sensors) {
  return sensors.filter(Boolean).map(function (s) { return s.name; });
};

Hub.prototype.defer = function (work) {
  return Rx.Scheduler.queue.schedule(work);
};

module.exports = Hub;
