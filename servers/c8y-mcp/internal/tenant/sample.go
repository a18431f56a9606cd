package tenant

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// The ids of the sample plant.
const (
	// PlantID is the group "Riverside plant", which holds the two lines and the gateway.
	PlantID = "1001"
	// LineID is the group "Bottling line": both pumps and the boiler.
	LineID = "1002"
	// GatewayID is the agent "Gateway 1", with remote access, a service, and the pumps as child devices.
	GatewayID = "2001"
	// PumpID is the device "Pump 1", with 7 alarms, 3 events and 48 measurements.
	PumpID = "2002"
	// OfflineID is the device "Pump 2", whose operations stay pending.
	OfflineID = "2003"
	// FailingID is the device "Boiler 1", whose operations fail.
	FailingID = "2004"
	// TwinName is the name of two devices, 2005 and 2006.
	TwinName = "Door sensor"
	// SmartGroupID is the smart group "Pumps".
	SmartGroupID = "3001"
	// FirmwareID is "pump-firmware", with versions 1.0.0 and 1.1.0 and patch 1.1.1.
	FirmwareID = "3101"
	// SoftwareID is "vibration-monitor", with version 2.3.0.
	SoftwareID = "3201"
	// ConfigurationID is "pump-defaults".
	ConfigurationID = "3301"
	// ProfileID is the device profile "Pump baseline".
	ProfileID = "3401"
	// AlarmID is the pump's newest alarm, which is active and critical.
	AlarmID = "4001"
	// OperationID is a finished restart of the pump.
	OperationID = "5001"
	// CommandOperationID is a finished c8y_Command on the gateway.
	CommandOperationID = "5002"
	// BulkOperationID is a restart of the bottling line.
	BulkOperationID = "5101"
	// CommandBulkOperationID is a c8y_Command for the bottling line.
	CommandBulkOperationID = "5201"
	// AccessID is the gateway's PASSTHROUGH configuration "ssh"; 6001 is its VNC one.
	AccessID = "6002"
)

// addSample goes through the routes, so the sample obeys the rules that requests do.
func (p *platform) addSample() {
	now := p.now
	p.now = now.Add(-30 * 24 * time.Hour)
	p.addPlant(now)
	p.addRepository()
	p.addPeople()
	p.addHistory(now)
	p.now = now
	p.lastID = 10000
}

// post creates something of the sample, with the given id unless that is empty.
func (p *platform) post(id, path, body string, args ...any) string {
	if n, err := strconv.Atoi(id); err == nil {
		p.lastID = n - 1
	}
	a := p.do(http.MethodPost, path, fmt.Sprintf(body, args...))
	if a.status >= http.StatusBadRequest {
		panic(fmt.Sprintf("the sample's POST %s failed: %s", path, a.body))
	}
	return gjson.GetBytes(a.body, "id").String()
}

// sampleDevice is what tells one device of the sample from another.
type sampleDevice struct {
	id, name, kind, serial, status string
	// more has further members, each after a comma.
	more string
}

func (p *platform) addDevice(device sampleDevice, now time.Time) string {
	const body = `{"name":%q,"type":%q,"c8y_IsDevice":{},"c8y_Hardware":{"serialNumber":%q},
		"c8y_Availability":{"status":%q,"lastMessage":%q},"c8y_Connection":{"status":%q},
		"c8y_RequiredAvailability":{"responseInterval":30},
		"c8y_SupportedOperations":["c8y_Restart","c8y_Command","c8y_Firmware"]%s}`
	seen := now.Add(-time.Minute)
	connection := "CONNECTED"
	if device.status == "UNAVAILABLE" {
		seen = now.Add(-26 * time.Hour)
		connection = "DISCONNECTED"
	}
	values := []any{device.name, device.kind, device.serial, device.status, stamp(seen), connection, device.more}
	id := p.post(device.id, objectsPath, body, values...)
	p.post("", "/identity/globalIds/"+id+"/externalIds", `{"type":"c8y_Serial","externalId":%q}`, device.serial)
	return id
}

func (p *platform) addPlant(now time.Time) {
	const group = `{"name":%q,"type":%q,"c8y_IsDeviceGroup":{}}`
	p.post(PlantID, objectsPath, group, "Riverside plant", "c8y_DeviceGroup")
	p.post(LineID, objectsPath, group, "Bottling line", "c8y_DeviceSubGroup")
	packing := p.post("", objectsPath, group, "Packing line", "c8y_DeviceSubGroup")

	const (
		gateway = `,"com_cumulocity_model_Agent":{},"c8y_Position":{"lat":51.2254,"lng":6.7763}`
		newPump = `,"c8y_Firmware":{"name":"pump-firmware","version":"1.1.0"},"demo_Rating":{"kilowatts":7.5}`
		oldPump = `,"c8y_Firmware":{"name":"pump-firmware","version":"1.0.0"},"demo_Rating":{"kilowatts":11}`
	)
	for _, device := range []sampleDevice{
		{GatewayID, "Gateway 1", "demo_Gateway", "GW-0001", "AVAILABLE", gateway},
		{PumpID, "Pump 1", "demo_Pump", "PU-0001", "AVAILABLE", newPump},
		{OfflineID, "Pump 2", "demo_Pump", "PU-0002", "UNAVAILABLE", oldPump},
		{FailingID, "Boiler 1", "demo_Boiler", "BO-0001", "MAINTENANCE", ""},
	} {
		p.addDevice(device, now)
	}
	for _, serial := range []string{"DS-0001", "DS-0002"} {
		sensor := sampleDevice{name: TwinName, kind: "demo_Sensor", serial: serial, status: "AVAILABLE"}
		p.addLinks(packing, assets, p.addDevice(sensor, now))
	}
	p.addLinks(PlantID, assets, LineID, packing, GatewayID)
	p.addLinks(LineID, assets, PumpID, OfflineID, FailingID)
	p.addLinks(GatewayID, devices, PumpID, OfflineID)

	const service = `{"name":"mqtt-broker","type":"c8y_Service","serviceType":"systemd","status":"up"}`
	p.addLinks(GatewayID, additions, p.post("", objectsPath, service))
	p.post(SmartGroupID, objectsPath, `{"name":"Pumps","type":"c8y_DynamicGroup","c8y_IsDynamicGroup":{},
		"c8y_DeviceQueryString":"type eq 'demo_Pump'"}`)

	const access = `{"name":%q,"hostname":"127.0.0.1","port":%d,"protocol":%q,"credentialsType":"NONE"}`
	accesses := "/service/remoteaccess/devices/" + GatewayID + "/configurations"
	p.post("6001", accesses, access, "screen", 5900, "VNC")
	p.post(AccessID, accesses, access, "ssh", 22, "PASSTHROUGH")
}

func (p *platform) addRepository() {
	const files = "https://files.demo.invalid/"
	const forPumps = `"c8y_Filter":{"type":"demo_Pump"},"c8y_Global":{}`
	addVersion := func(parent, kind, number, more string) {
		const body = `{"type":"%sBinary",%q:{"version":%q,"url":%q},"c8y_Global":{}%s}`
		p.addLinks(parent, additions, p.post("", objectsPath, body, kind, kind, number, files+number, more))
	}
	p.post(FirmwareID, objectsPath, `{"name":"pump-firmware","type":"c8y_Firmware",
		"description":"Controller image for the pumps",%s}`, forPumps)
	addVersion(FirmwareID, "c8y_Firmware", "1.0.0", "")
	addVersion(FirmwareID, "c8y_Firmware", "1.1.0", "")
	addVersion(FirmwareID, "c8y_Firmware", "1.1.1", `,"c8y_Patch":{"dependency":"1.1.0"}`)
	p.post(SoftwareID, objectsPath, `{"name":"vibration-monitor","type":"c8y_Software","softwareType":"apt",
		"description":"Reports bearing wear",%s}`, forPumps)
	addVersion(SoftwareID, "c8y_Software", "2.3.0", "")
	p.post(ConfigurationID, objectsPath, `{"name":"pump-defaults","type":"c8y_ConfigurationDump",
		"configurationType":"pump.toml","url":%q,%s}`, files+"pump.toml", forPumps)
	p.post(ProfileID, objectsPath, `{"name":"Pump baseline","type":"c8y_Profile",
		"c8y_DeviceProfile":{"firmware":{"name":"pump-firmware","version":"1.1.0","url":%q}},%s}`, files+"1.1.0", forPumps)
}

func (p *platform) addPeople() {
	p.post("", p.users.path, `%s`, demokit.JSON(fields{"userName": p.opts.User, "email": "admin@demo.invalid"}))
	p.post("", p.users.path, `{"userName":"shift-operator","email":"operator@demo.invalid"}`)
	admins := p.post("1", p.groups.path, `{"name":"admins"}`)
	operators := p.post("", p.groups.path, `{"name":"operators"}`)
	p.members = []membership{{admins, p.opts.User}, {operators, "shift-operator"}}
	for _, name := range []string{"cockpit", "devicemanagement", "administration"} {
		p.post("", p.applications.path, `{"name":%[1]q,"key":"%[1]s-key","contextPath":%[1]q,"type":"HOSTED"}`, name)
	}
	p.post("", p.applications.path, `{"name":"cloud-remote-access","key":"remoteaccess-key",
		"contextPath":"remoteaccess","type":"MICROSERVICE"}`)
	p.post("", "/tenant/options", `{"category":"plant","key":"shift.start","value":"06:00"}`)
}

// addHistory fills the last day, at times that lie clear of full and half hours before now.
func (p *platform) addHistory(now time.Time) {
	// goBack sets the clock that many minutes before now, and returns that time.
	goBack := func(minutes int) string {
		p.now = now.Add(-time.Duration(minutes) * time.Minute)
		return stamp(p.now)
	}
	p.lastID = 4000
	for i, alarm := range []struct{ source, kind, severity, status, text string }{
		{PumpID, "demo_Overheating", "CRITICAL", "ACTIVE", "Bearing temperature is above 80 °C"},
		{PumpID, "demo_Vibration", "MAJOR", "ACTIVE", "Vibration is above 7 mm/s"},
		{PumpID, "demo_LowPressure", "MINOR", "ACTIVE", "Outlet pressure is below 2 bar"},
		{PumpID, "demo_ServiceDue", "WARNING", "ACKNOWLEDGED", "Service is due in 40 hours"},
		{PumpID, "demo_DryRunning", "MAJOR", "CLEARED", "No flow at the inlet"},
		{PumpID, "demo_PowerDip", "MINOR", "CLEARED", "Supply voltage dipped"},
		{PumpID, "demo_SealLeak", "WARNING", "CLEARED", "Moisture at the shaft seal"},
		{OfflineID, "c8y_UnavailabilityAlarm", "MAJOR", "ACTIVE", "The device has sent no data within its interval"},
	} {
		p.post("", p.alarms.path, `{"source":{"id":%q},"type":%q,"severity":%q,"status":%q,"text":%q,"time":%q}`,
			alarm.source, alarm.kind, alarm.severity, alarm.status, alarm.text, goBack(10+i*120))
	}
	p.lastID = 4100
	for i, text := range []string{"Speed set to 2,900 rpm", "Pump started", "Pump stopped for cleaning"} {
		const event = `{"source":{"id":%q},"type":"demo_PumpState","text":%q,"time":%q}`
		p.post("", p.events.path, event, PumpID, text, goBack(45+i*180))
	}
	p.lastID = 4200
	for i := range 48 {
		p.post("", p.measurements.path, `{"source":{"id":%q},"type":"demo_PumpReading","time":%q,
			"c8y_Temperature":{"T":{"value":%.1f,"unit":"°C"}},"c8y_Pressure":{"P":{"value":%.2f,"unit":"bar"}}}`,
			PumpID, goBack(5+i*30), max(84-2.5*float64(i), 61+0.4*float64(i%4)), min(1.8+0.15*float64(i), 3.2))
	}
	goBack(600)
	p.post(OperationID, p.operations.path, `{"deviceId":%q,"description":"Restart","c8y_Restart":{}}`, PumpID)
	const uptime = `{"deviceId":%q,"description":"Show the uptime","c8y_Command":{"text":"uptime"}}`
	p.post(CommandOperationID, p.operations.path, uptime, GatewayID)
	const bulk = `{"groupId":%q,"startDate":%q,"creationRamp":1,"operationPrototype":%s}`
	p.post(BulkOperationID, p.bulks.path, bulk, LineID, goBack(500), `{"description":"Restart","c8y_Restart":{}}`)
	const freeSpace = `{"description":"Show free space","c8y_Command":{"text":"df -h"}}`
	p.post(CommandBulkOperationID, p.bulks.path, bulk, LineID, goBack(400), freeSpace)
	// The operations of the past are finished, however slow the options make the devices.
	usual := p.opts.OperationTime
	p.now = now
	p.opts.OperationTime = time.Second
	p.advanceOperations()
	p.opts.OperationTime = usual
}
